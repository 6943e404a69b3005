package child

import "testing"

// This is how every long line goes on macOS, where a queued EOF character would end a reader of single bytes.
func TestALineIsFlushedWithoutTheEOFCharacter(t *testing.T) {
	r := start(t, "sh", "-c", `stty eof undef; echo up; echo "<$(dd bs=1 count=4 2>/dev/null)>"; read x; echo "<$x>"`)
	r.awaitText("up")
	before := r.settings().Cc
	r.send("abc")
	if sent, err := r.FlushLine(t.Context(), 'd'); !sent || err != nil {
		t.Fatalf("got %v, %v", sent, err)
	}
	r.awaitText("<abcd>")
	if after := r.settings().Cc; after != before {
		t.Errorf("the special characters were %v, and are %v", before, after)
	}
	r.send("dd\n")
	r.awaitText("<dd>")
}
