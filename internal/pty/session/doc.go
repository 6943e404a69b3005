// Package session joins a running program to an emulated terminal, so that
// callers can send input, wait for the screen, and take snapshots.
//
// To tell what the program is doing, it goes by what the program says of itself
// (status.go), then by what the system shows of it (observe.go), then by its
// screen, and only then by a timer (timing.go).
//
// Start with Session, in session.go, and follow either direction:
//
//   - Output. One goroutine reads it into the terminal (output.go), and decides
//     when the screen is whole (frames.go). Each whole frame is shown to the
//     watchers (watch.go), on which the waits (wait.go) and the snapshots
//     (snapshot.go) are built, and to the alerts (alerts.go).
//   - Input. Send splits it into strokes (send.go). Each stroke waits until the
//     program has dealt with the one before (pace.go), and is then written (write.go).
//     What comes back of it (receipt.go) says how much may go at once (portion.go).
//
// A test waits for a whole screen (look.go), and for what the program leaves behind (leaving.go).
// A caller that converses waits for a prompt (prompt.go), which a question is not (question.go),
// and for the whole echo of a line (arrival.go). A rule's secret goes only to its question (secret.go).
//
// Whether a stroke may go, and whether the program has settled (settle.go), are functions
// of plain facts. Each gives its reason (verdict.go), which a trace prints.
//
// Each input sets the mark: what was drawn or reported before it is old. The cut
// is the end of a capture: the screen is frozen, and later output is discarded.
//
// Every method may be called concurrently, and those that take a context end with it.
package session
