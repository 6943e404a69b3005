package claude

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// CopySteps returns a ptycap script that has Claude Code send the Markdown of
// its answer by OSC 52. Its first wait is met only when ExpectsCopy is true, and
// each key waits for the screen that it is meant for.
func CopySteps() string {
	finished := `^  .*\n\n[` + regexp.QuoteMeta(statusMarks) + `] ` + strings.TrimPrefix(endLineText, "^")
	typed := `^` + ruleGlyph + `.*\n[` + promptMarks + `][ ` + noBreakSpace + `]` + copyCommand + ` *$`
	return fmt.Sprintf("wait-regex %s\npaste %s\nwait-regex %s\nsend %[4]s\nwait-regex %[5]s\nsend %[4]s\n",
		finished, copyCommand, typed, strconv.Quote("\r"), copyPicker)
}

// ExpectsCopy reports whether CopySteps is about to fetch the answer. An answer
// of one row is not worth the time, because its styles give its Markdown.
func (c *Conversation) ExpectsCopy() bool {
	if len(c.exchanges) == 0 || c.clipboard != "" {
		return false
	}
	e, d := c.exchanges[len(c.exchanges)-1], c.layout.dialog
	return e.closed && e.final && e.texts[len(e.texts)-1].rows > 1 &&
		(d == nil || d.isCopyPicker())
}

func (d *dialog) isCopyPicker() bool { return d.question == copyTitle }

// agrees reports whether copied can be the source of the text that is shown: it has all its letters, in order.
func agrees(copied, shown string) bool {
	for _, letter := range letters(shown) {
		at := strings.IndexRune(copied, letter)
		if at < 0 {
			return false
		}
		copied = copied[at+1:]
	}
	return true
}
