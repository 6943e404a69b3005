// Package term emulates a terminal: bytes go in, and a screen comes out.
//
// It follows xterm and the DEC VT510 manual, and ignores what it does not
// implement. The result does not depend on how input is split between writes,
// and no input makes it fail or use unbounded memory. docs/terminal.md lists
// what is implemented, and the choices where terminals differ.
//
// # Where to start
//
// [Terminal.Write] has package escape split the bytes into tokens, and dispatch.go
// maps each token to an operation. The operations are in files named for their
// subject: print.go, cursor.go, edit.go, scroll.go, modes.go and so on. They change
// a grid, and [Terminal.Screen], in read.go, turns the grid into lines.
//
// # Where a row is kept
//
// A row is in one of three forms, and goes on to the next only when it must:
//
//  1. Text, while it has only been added to (textrow.go).
//  2. Cells, once it has been changed in any other way (cell.go).
//  3. In vt10x, once the screen has been read (store.go).
//
// A row in one of the first two forms is a draft. Changing a row that is in vt10x
// makes it a draft again. grid.go moves rows between the forms.
//
// For a reader that searches the text, a row also has a record of its tabs and
// trailing spaces (blanks.go), and of text that no one has been shown yet (unseen.go).
package term
