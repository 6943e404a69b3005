package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"terminal-capture/internal/claude/transcript"
)

// replayClaude stands in for Claude Code. It notes how it was run, takes the steps in the
// file that $STEPS names, draws the recording that $REPLAY names, and stays. Either may be unset.
//
// A step is a line, ACTION or ACTION TEXT:
//
//	ask            take a prompt: first the argument or stdin, and then what is typed
//	key            wait for Enter
//	status STATE   report that in OSC 7501
//	draw TEXT      add a row to the conversation on the screen
//	say TEXT       add a last message to the transcript; \n is a new line
//	call TEXT      add a message with that text and a call of a tool, and its result
//	fail TEXT      add an error of the API
//	close          add the note that the turn has ended
//	cut TEXT       add the first half of a message's line
//	unrecorded     write no transcript from here on
//	unknown        draw from here on in a layout that no release has
func replayClaude() {
	piped := []byte{}
	if !term.IsTerminal(0) {
		piped = must(io.ReadAll(os.Stdin))
	}
	note := fmt.Sprintf("%q\nstdin %q\ninline %s\n", os.Args[1:], piped, os.Getenv("CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN"))
	must(0, os.WriteFile("claude.log", []byte(note), 0o600))
	must(0, os.WriteFile("claude.pid", []byte(strconv.Itoa(os.Getpid())), 0o600))
	must(term.MakeRaw(1))

	recording := os.Getenv("REPLAY")
	if file := os.Getenv("STEPS"); file != "" {
		s := standIn{
			session: cmp.Or(argumentAfter("--session-id"), argumentAfter("--resume"), transcript.NewID()),
			prompt:  cmp.Or(string(piped), promptArgument()),
			silent:  recording != "",
		}
		s.play(string(must(os.ReadFile(file))))
	}
	if recording != "" {
		replay(filepath.Join(os.Getenv("CORPUS"), recording))
	}
	_, _ = io.Copy(io.Discard, os.Stdin) // to be seen waiting on the terminal
	hang()
}

// replay draws a recording, without its long pauses.
func replay(dir string) {
	var timing [][2]float64
	must(0, json.Unmarshal(must(os.ReadFile(dir+"/timing.json")), &timing))
	raw, last := must(os.ReadFile(dir+"/raw.bin")), [2]float64{}
	for _, read := range timing {
		time.Sleep(min(time.Duration((read[0]-last[0])*float64(time.Second)), 30*time.Millisecond))
		os.Stdout.Write(raw[int(last[1]):int(read[1])])
		last = read
	}
}

func argumentAfter(flag string) string {
	if at := slices.Index(os.Args[:len(os.Args)-1], flag); at >= 0 {
		return os.Args[at+1]
	}
	return ""
}

// promptArgument returns the prompt, which is after "--", or else the first word but for --verbose.
func promptArgument() string {
	first := cmp.Or(argumentAfter("--verbose"), argumentAfter(os.Args[0]))
	if strings.HasPrefix(first, "-") {
		first = ""
	}
	return cmp.Or(argumentAfter("--"), first)
}

// A standIn takes the steps of replayClaude.
type standIn struct {
	session string
	prompt  string // or "" if the next is to be typed
	parent  string // the id of the transcript's last entry

	rows    []string
	reports string // that go out with the next frame

	silent     bool // a recording has the screen
	unrecorded bool
	unknown    bool
}

type object = map[string]any

func (s *standIn) play(steps string) {
	for line := range strings.Lines(steps) {
		action, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch action {
		case "":
		case "ask":
			s.ask()
		case "key":
			s.readLine()
		case "status":
			s.reports += "\x1b]7501;state=" + text + "\a"
		case "draw":
			s.rows = append(s.rows, text)
		case "say":
			s.record(s.entry(assistant("end_turn", textBlock(text))))
		case "call":
			s.call(text)
		case "fail":
			message := assistant("stop_sequence", textBlock(text))
			message["isApiErrorMessage"] = true
			s.record(s.entry(message))
		case "close":
			s.record(s.entry(object{"type": "system", "subtype": "turn_duration", "durationMs": 12}))
		case "cut":
			whole := s.entry(assistant("end_turn", textBlock(text)))
			s.record(whole[:len(whole)/2])
		case "unrecorded":
			s.unrecorded = true
		case "unknown":
			s.unknown = true
		default:
			log.Fatalf("claude: no action %q", action)
		}
	}
	s.show()
}

func (s *standIn) ask() {
	prompt := s.prompt
	if prompt == "" {
		prompt = s.readLine()
	}
	s.prompt = ""
	if !s.unknown {
		s.rows = append(s.rows, "", "❯ "+prompt, "")
	}
	s.record(s.entry(user(prompt)))
}

func (s *standIn) call(text string) {
	use := object{"type": "tool_use", "name": "Bash", "input": object{"command": "seq 3"}}
	s.record(s.entry(assistant("tool_use", textBlock(text), use)))
	s.record(s.entry(user([]object{{"type": "tool_result", "content": "1\n2\n3"}})))
}

// readLine shows the screen, and returns what is then typed or pasted before Enter.
func (s *standIn) readLine() string {
	s.show()
	return strings.NewReplacer("\x1b[200~", "", "\x1b[201~", "", "\x15", "", "\r", "").Replace(readUpTo("\r"))
}

// show writes the reports and then the screen, in the order that Claude Code does, as one synchronized frame.
func (s *standIn) show() {
	if s.silent {
		return
	}
	rows := s.rows
	if !s.unknown {
		cols, _, _ := term.GetSize(1)
		rule := strings.Repeat("─", cols)
		rows = slices.Concat([]string{" ▐▛███▛█   Claude Code v2.1.358"}, rows, []string{"", rule, "❯\u00a0", rule, "  ? for shortcuts"})
	}
	const begin, erase, end = "\x1b[?2004h\x1b[?2026h", "\x1b[H\x1b[2J\x1b[3J", "\x1b[?2026l"
	fmt.Print(begin + s.reports + erase + strings.Join(rows, "\r\n") + end)
	s.reports = ""
}

func user(content any) object {
	return object{"type": "user", "message": object{"role": "user", "content": content}}
}

func assistant(stopReason string, blocks ...object) object {
	return object{"type": "assistant", "message": object{
		"id": transcript.NewID(), "role": "assistant", "model": "mock", "content": blocks,
		"stop_reason": stopReason, "usage": object{"input_tokens": 10, "output_tokens": 5},
	}}
}

func textBlock(text string) object {
	return object{"type": "text", "text": strings.ReplaceAll(text, `\n`, "\n")}
}

// entry returns the next line of the transcript, with the fields that every entry has.
func (s *standIn) entry(fields object) []byte {
	id := transcript.NewID()
	fields["uuid"] = id
	fields["parentUuid"] = s.parent
	fields["sessionId"] = s.session
	fields["cwd"] = must(os.Getwd())
	fields["version"] = "2.1.358"
	fields["timestamp"] = time.Now().Format(time.RFC3339Nano)
	s.parent = id
	return append(must(json.Marshal(fields)), '\n')
}

func (s *standIn) record(line []byte) {
	if s.unrecorded {
		return
	}
	dir := filepath.Join(must(os.UserHomeDir()), ".claude/projects/project")
	must(0, os.MkdirAll(dir, 0o700))
	file := must(os.OpenFile(filepath.Join(dir, s.session+".jsonl"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
	defer file.Close()
	must(file.Write(line))
}
