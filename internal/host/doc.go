// Package host is the root of the packages that keep sessions open between
// commands. It has no code.
//
// Each session has its own process, the host, which owns the program and answers requests on a socket. Sessions
// share no process, so a failure affects only one session.
//
//   - wire is the protocol between a command and a host.
//   - folder is the private folder that has each session's files.
//   - server implements the host.
//   - client starts, calls, lists and kills hosts.
//   - attach shows a session on the user's terminal.
//
// docs/formats.md describes the files and the protocol.
package host
