package state

import "testing"

func TestLooksReady(t *testing.T) {
	for before, want := range map[string]bool{
		"far$ ": true, "host% ": true, "Password:": true, "switch>": true,
		"": false, "  ": false, "Copying... ": false, "Copying…": false, "[==>  ] 42%": false, "(42%) ": false,
	} {
		if (Snapshot{Cursor: Cursor{Before: before}, MayRelay: true}).LooksReady() != want {
			t.Errorf("%q: got %t", before, !want)
		}
	}
	if !(Snapshot{Alternate: true}).LooksReady() || !(Snapshot{TakesPastes: true}).LooksReady() {
		t.Error("a full-screen program or a line editor is taken to be at work")
	}
}
