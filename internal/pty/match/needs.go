package match

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// needs says which printed blanks could give a pattern a match that the drawn text lacks. Readings that cannot do so are skipped.
type needs struct {
	tabs      bool // within a line
	endBlanks bool
}

func needsOfText(text string) needs {
	hasTab := strings.Contains(text, "\t")
	return needs{tabs: hasTab, endBlanks: hasTab || strings.Contains(text, " \n")}
}

func needsOfRegexp(re *regexp.Regexp) (n needs) {
	parsed, _ := syntax.Parse(re.String(), syntax.Perl) // it has been compiled
	n.addTabs(parsed, false)
	n.endBlanks = mayEndLineInBlank(parsed)
	return n
}

// addTabs sets n.tabs if a part of an expression needs the printed tabs. isRepeated means that the part is the operand of * or +.
func (n *needs) addTabs(part *syntax.Regexp, isRepeated bool) {
	takesTabAsDrawn := isRepeated && takes(part, ' ') // as .* and \s+ do
	n.tabs = n.tabs || takes(part, '\t') && !takesTabAsDrawn
	for _, inner := range part.Sub {
		n.addTabs(inner, part.Op == syntax.OpStar || part.Op == syntax.OpPlus)
	}
}

// mayEndLineInBlank reports whether a part of an expression may match a blank that no text follows in its line:
//
//	` +$`, `a\s+`, `a \nb`    may
//	`a b`, `a .*\d`           may not
func mayEndLineInBlank(part *syntax.Regexp) bool {
	switch part.Op {
	case syntax.OpLiteral:
		lines := string(part.Rune) + "\n"
		return strings.Contains(lines, " \n") || strings.Contains(lines, "\t\n")
	case syntax.OpConcat:
		endsInBlank := false
		for _, inner := range part.Sub {
			endsInBlank = endsInBlank && !startsWithText(inner) || mayEndLineInBlank(inner)
			if endsInBlank && mayTakeNewline(inner) {
				return true
			}
		}
		return endsInBlank
	}
	return takes(part, ' ') || takes(part, '\t') || slices.ContainsFunc(part.Sub, mayEndLineInBlank)
}

// startsWithText reports whether each match of a part starts with a character other than a blank or a newline.
func startsWithText(part *syntax.Regexp) bool {
	switch part.Op {
	case syntax.OpLiteral:
		return !strings.ContainsRune(" \t\n", part.Rune[0])
	case syntax.OpCharClass:
		return !takes(part, ' ') && !takes(part, '\t') && !takes(part, '\n')
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		return startsWithText(part.Sub[0])
	}
	return false
}

func mayTakeNewline(part *syntax.Regexp) bool {
	return takes(part, '\n') || slices.ContainsFunc(part.Sub, mayTakeNewline)
}

// takes reports whether a part of an expression can itself match a blank or a newline.
func takes(part *syntax.Regexp, blank rune) bool {
	switch part.Op {
	case syntax.OpAnyChar:
		return true
	case syntax.OpAnyCharNotNL:
		return blank != '\n'
	case syntax.OpLiteral:
		return strings.ContainsRune(string(part.Rune), blank)
	case syntax.OpCharClass:
		for i := 0; i < len(part.Rune); i += 2 {
			if part.Rune[i] <= blank && blank <= part.Rune[i+1] {
				return true
			}
		}
	}
	return false
}

// otherReadings returns the readings, other than asDrawn, that are worth searching on a page.
func (n needs) otherReadings(p Page) (readings []reading) {
	if n == (needs{}) {
		return nil
	}
	var hasTabs, hasEndBlanks bool
	for _, l := range p.lines {
		hasTabs = hasTabs || l.cells != nil && len(l.cells.tabs) > 0
		hasEndBlanks = hasEndBlanks || l.end() > len(l.text)
	}
	if n.tabs && hasTabs {
		readings = append(readings, withTabs)
	}
	if n.endBlanks && hasEndBlanks {
		readings = append(readings, asPrinted)
	}
	return readings
}
