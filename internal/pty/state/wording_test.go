package state

import "testing"

func TestWordingOf(t *testing.T) {
	for line, want := range map[string]Wording{
		"Working...":                 Plain,
		"Which one? ":                Anything,
		"Use the key ab12...? ":      Anything,
		"Continue? [y/N] ":           Consent,
		"board login: ":              Name,
		"Enter passphrase for key: ": Password,
	} {
		if got := WordingOf(line); got != want {
			t.Errorf("%q has the wording %d, not %d", line, got, want)
		}
	}
}
