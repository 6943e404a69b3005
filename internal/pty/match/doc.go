// Package match searches for text on a program's screen and in the lines that have scrolled off. It also decides whether text is new.
//
// A [Log] follows one terminal, and numbers its lines. Its owner adds each row that scrolls off, and sets the checkpoint
// just before each input. A [Page] is a range of those lines, in which a [Pattern] finds matches. Lines keep their
// cells, so a [Match] has a position and styles, and a pattern can match tabs and the spaces at the end of a line.
//
// Two kinds of search examine successive frames. A [Search] accepts any match, as --wait does. A [NewTextSearch] accepts
// only text that is new since the checkpoint, as --expect and --on do. Its comment has the rule, and is the place to start.
package match
