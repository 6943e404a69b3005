package scriptrec

import (
	"strings"
	"testing"

	"terminal-capture/internal/pty/child"
	"terminal-capture/internal/pty/live"
	"terminal-capture/internal/pty/state"
)

// at returns the moment at which a screen has that text, with █ for the cursor. Nothing on it is new.
func at(shown string) live.UserView {
	before, after, _ := strings.Cut(shown, "█")
	lines := strings.Split(before+after, "\n")
	return live.UserView{
		Cursor:      state.Cursor{Line: strings.Count(before, "\n"), Before: before[strings.LastIndexByte(before, '\n')+1:]},
		Discipline:  child.Discipline{Raw: true},
		IsLaidOut:   after != "",
		Text:        before + after,
		IsNew:       func(string) bool { return false },
		HoldsSecret: func(text string) bool { return strings.Contains(text, "known") },
		LineText: func(number int) string {
			return strings.Join(lines[min(number, len(lines)):min(number+1, len(lines))], "")
		},
	}
}

// Each case has screens, and between them what the person sends.
func TestWhatIsTakenForAPassword(t *testing.T) {
	const secret = "send-env PASSWORD\nkey Enter\n"
	for name, c := range map[string]struct {
		course []string
		want   string
	}{
		"stars in a form":                 {[]string{"Unlock\n[█  ]", "plums", "Unlock\n[*****█]", "\r", "█"}, secret},
		"a form that shows nothing":       {[]string{"Password for admin\n[█]", "admin", "Password for admin\n[█]", "\r", "█"}, secret},
		"its name is typed into a form":   {[]string{"[█]\nPassword", "ada", "[ada█]\nPassword", "\r", "█"}, "line ada\n"},
		"typed ahead of its question":     {[]string{"█", "plu", "pluPassword: █", "ms", "pluPassword: █", "\r", "█"}, secret},
		"typed and entered ahead of it":   {[]string{"█", "plums", "plums█", "\r", "plums\nPassword: \n$ █"}, secret},
		"a form with no telling word":     {[]string{"Vault\n[█]", "plums", "Vault\n[█]", "\r", "█"}, secret},
		"a form prints it as it closes":   {[]string{"Vault\n[█]", "plums", "Vault\n[█]", "\r", "Vault\n[plums\n█"}, secret},
		"mended":                          {[]string{"Word: █", "lums", "Word: █", "\x1b[H", "Word: █", "p\r", "█"}, secret},
		"pasted, in two reads":            {[]string{"Password: █", "\x1b[200~plu", "Password: █", "ms\x1b[201~\r", "█"}, secret},
		"one that a rule has":             {[]string{"$ █", "known", "$ known█", "\r", "█"}, secret},
		"an echo that is late":            {[]string{"$ █", "make", "$ █", "\r", "$ make\n█"}, "line make\n"},
		"a reply that is not shown":       {[]string{"Continue? █", "y", "Continue? █", "\r", "█"}, "line y\n"},
		"commands in a file about tokens": {[]string{"█token\nb", "j", "token\n█b", "\r", "█"}, "line j\n"},
		"erased, retyped, and then typed in the open": {
			[]string{"Password: █", "pears\x15plums\r", "$ █", "plums", "$ plums█", "\r", "█"}, secret + secret,
		},
		"typed again in the open": {
			[]string{"Password: █", "plums\r", "$ █", "echo plums.", "$ echo plums.█", "\r", "█"},
			secret + "send \"echo \"\nsend-env PASSWORD\nline .\n",
		},
	} {
		s := New(nil)
		last := len(c.course) - 1
		for i := 0; i < last; i += 2 {
			s.Take(c.course[i+1], at(c.course[i]))
		}
		got := strings.TrimPrefix(s.Script(at(c.course[last]), false), "# Set PASSWORD before running this.\n")
		if got != c.want {
			t.Errorf("%s: the script is\n%s", name, got)
		}
	}
}
