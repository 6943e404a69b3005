// Package match looks for text in what a program has drawn: on its screen, and
// in the lines that have scrolled off it. It also tells new text from old.
//
// A [Log] follows one terminal, and numbers its lines. Its owner adds each row
// that scrolls off, and sets the checkpoint just before each input. A [Page] is a run
// of those lines, in which a [Pattern] finds matches. Lines keep their cells, so a [Match] knows
// its place and its styles, and a pattern can ask for tabs and for spaces at the end of a line.
//
// Two kinds of search are shown one frame after another. A [Search] takes any
// match, as --wait does. A [NewTextSearch] takes only what is new since the checkpoint, as
// --expect and --on do. Its comment has the rule, and is the place to start.
package match
