package secret

import (
	"encoding/base64"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terminal-capture/internal/fixture"
	"terminal-capture/internal/vt/screen"
)

var size = screen.Size{Rows: 5, Cols: 40}

func setOf(secrets ...string) *Set {
	set := new(Set)
	for _, secret := range secrets {
		set.Add(secret)
		set.NoteTyped(secret, "")
	}
	return set
}

func TestSecretIsMaskedAcrossReads(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(hunter2|hunter2-x9|hunt|h| )*\.`).Draw(t, "text")
		stream := NewStream(setOf("hunter2\n", "hunter2-x9"), size)
		got := ""
		for _, piece := range fixture.Pieces(t, []byte(text)) {
			got += string(stream.Mask(piece))
		}
		got += string(stream.Rest())
		if want := strings.NewReplacer("hunter2-x9", "**********", "hunter2", "*******").Replace(text); got != want {
			t.Fatalf("got %q", got)
		}
	})
}

func TestWhatCannotBeMaskedIsNoticed(t *testing.T) {
	for output, want := range map[string]bool{
		"token: Zq81xLmP0aa7\r\n":                    false,
		"token: ****\r\n":                            false,
		"\x1b[1mZ\x1b[m\x1b[1mq\x1b[m8\x1b[m1x":      true,
		"Z\x1b[3H1\x1b[1;2Hq\x1b[3H2\x1b[1;3H81 ...": true,
		"…LmP0aa7\r\x1b[K":                           true,
		"\x1b]0;Zq81xLm…\a":                          true,
		"│ Zq8 │\r\n│ 1xL │":                         true,
	} {
		stream := NewStream(setOf("Zq81xLmP0aa7"), size)
		stream.Mask([]byte(output))
		stream.Rest()
		if stream.Leaked() != want {
			t.Errorf("for %q, leaked is %t", output, !want)
		}
	}
}

func TestPromptThatShowsOnlyTheLastCharacterIsNoticed(t *testing.T) {
	const password = "hunter2xyz"
	stream := NewStream(setOf(password), size)
	for i, character := range password {
		stream.Mask([]byte("\rKey: " + strings.Repeat("•", i) + string(character)))
	}
	if !stream.Leaked() {
		t.Error("it is not noticed")
	}
}

func TestScreenIsShownOnlyIfItIsSafe(t *testing.T) {
	for shown, want := range map[string]string{
		"token: Zq81xLmP0aa7\n": "token: ************\n",
		"denied\n":              "denied\n",
		"LmP0aa7\ndenied\n":     "",
		"a7\ndenied\n":          "",
		"[Z q 8 1 _ _]\n":       "",
	} {
		got, ok := setOf("Zq81xLmP0aa7").Screen(shown)
		wantOK := want != ""
		wrongText := ok && got != want
		if ok != wantOK || wrongText {
			t.Errorf("%q gives %q, %t", shown, got, ok)
		}
	}
}

func TestSecretInAStatusReportIsNoticed(t *testing.T) {
	const token = "Zq81xLmP0aa7"
	for key, text := range map[string]string{"msg": token + "\n", "title": token} {
		stream := NewStream(setOf(token), size)
		stream.Mask([]byte("\x1b]7501;state=done:" + key + "=" + base64.StdEncoding.EncodeToString([]byte(text)) + "\a"))
		if !stream.Leaked() {
			t.Errorf("it is not noticed in the %s %q", key, text)
		}
	}
}

func TestOnlyTextDrawnAfterASecretCanBeAPieceOfIt(t *testing.T) {
	set := new(Set)
	set.Add("Passw0rd!")
	if _, ok := set.Screen("\nPassword: w0rd"); !ok {
		t.Error("a secret that has not been typed hides the screen")
	}
	set.NoteTyped("Passw0rd!", "Password: ")
	if _, ok := set.Screen("\nPassword:\nSorry.\nPassword:"); !ok {
		t.Error("the program's own question hides the screen")
	}
	if _, ok := set.Screen("\nUse Passw0...?"); ok {
		t.Error("a cropped secret is shown")
	}
}

func TestAWrappedSecretIsMasked(t *testing.T) {
	if got := setOf("Zq81xLmP0aa7").MaskPieces("│ key Zq81x │\n│ LmP0aa7 ok │"); got != "│ key ***** │\n│ ******* ok │" {
		t.Errorf("got %q", got)
	}
}
