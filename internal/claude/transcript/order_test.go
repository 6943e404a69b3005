package transcript

import (
	"strings"
	"testing"
)

func TestEntriesMayBeWrittenOutOfOrder(t *testing.T) {
	earlier := with(`"uuid":"u0"`, user("Before")) + with(`"uuid":"a0","parentUuid":"u0"`, says("Old."))
	lines := map[rune]string{
		'p': with(`"uuid":"u1","parentUuid":"a0"`, user("Now")),
		'f': `{"type":"attachment","uuid":"f1","parentUuid":"u1"}` + "\n",
		'a': with(`"uuid":"a1","parentUuid":"f1"`, says("New.")),
		'e': with(`"uuid":"e1","parentUuid":"a1"`, closed),
		'x': with(`"uuid":"x","parentUuid":"y"`, closed) + with(`"uuid":"y","parentUuid":"x"`, closed),
	}
	for order := range strings.FieldsSeq("pfae apfe aepf eafp peaf pfaex") {
		file := newFile("")
		text := earlier
		for _, name := range order {
			text += lines[name]
		}
		for line := range strings.Lines(text) {
			file.add([]byte(line))
		}
		before, now := file.turns[0].Answer(), file.turns[1].Answer()
		if before.Text != "Old." || now.Text != "New." || !now.Final() {
			t.Errorf("in the order %s, the answers are %+v and %+v", order, before, now)
		}
	}
}
