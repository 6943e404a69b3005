// Package host is the root of the packages that keep sessions open between
// commands. It has no code.
//
// Each session has a process of its own, the host, which owns the program and
// answers requests on a socket. No process is shared, so no failure is.
//
//   - wire is what a command and a host say to each other.
//   - folder is the private folder that has each session's files.
//   - server is the inside of a host.
//   - client starts hosts, calls them, lists them and ends them.
//   - attach shows a session on a person's terminal.
//
// docs/formats.md describes the files and the wire.
package host
