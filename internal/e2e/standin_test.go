package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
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
//	ask            take a prompt: first the argument or stdin, and then what is typed or edited; run the prompt hook
//	key            wait for Enter
//	request CALL   run the PermissionRequest hook on that JSON, under a dialog, and add its output to decisions.log
//	mode NAME      be in that permission mode
//	status STATE   report that in OSC 7501
//	draw TEXT      add a row to the conversation on the screen
//	say TEXT       add a last message to the transcript; \n is a new line
//	call TEXT      add a message with that text and a call of a tool, and its result
//	fail TEXT      add an error of the API
//	close          add the note that the turn has ended
//	cut TEXT       add the first half of a message's line
//	unrecorded     write no transcript from here on
//	unknown        draw from here on in a layout that no release has
//
// With -p it only prints the event that names its permission mode.
func replayClaude() {
	if slices.Contains(os.Args, "-p") {
		fmt.Println(`{"type":"system","subtype":"init","permissionMode":"default"}`)
		return
	}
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
			mode:    "default",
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

	calls   int
	mode    string
	box     string // the text in the input box
	dialog  bool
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
			if !s.ask() {
				s.reports += "\x1b]7501;state=idle\a"
				s.show()
				return
			}
		case "request":
			s.request(text)
		case "mode":
			s.mode = text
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

// ask reports false if the hook has blocked the prompt.
func (s *standIn) ask() bool {
	prompt := s.prompt
	if prompt == "" {
		prompt = s.readLine()
	}
	s.prompt = ""
	if _, err := runHook("UserPromptSubmit", `{"permission_mode":"`+s.mode+`"}`); err != nil {
		return false
	}
	if !s.unknown {
		s.rows = append(s.rows, "", "❯ "+strings.ReplaceAll(prompt, "\n", "\r\n  "), "")
	}
	s.record(s.entry(user(prompt)))
	return true
}

// runHook runs the command that the plugin on the command line has for an event. Without a plugin it does nothing.
func runHook(event, input string) ([]byte, error) {
	for _, arg := range os.Args {
		root, isPlugin := strings.CutPrefix(arg, "--plugin-dir=")
		if !isPlugin {
			continue
		}
		var config struct {
			Hooks map[string][]struct{ Hooks []struct{ Command string } }
		}
		must(0, json.Unmarshal(must(os.ReadFile(root+"/hooks/hooks.json")), &config))
		hook := exec.Command("sh", "-c", config.Hooks[event][0].Hooks[0].Command)
		hook.Env = append(os.Environ(), "CLAUDE_PLUGIN_ROOT="+root)
		hook.Stdin = strings.NewReader(input)
		return hook.Output()
	}
	return nil, nil
}

func (s *standIn) request(call string) {
	var fields struct {
		Name  string          `json:"tool_name"`
		Input json.RawMessage `json:"tool_input"`
	}
	must(0, json.Unmarshal([]byte(call), &fields))
	s.calls++
	id := fmt.Sprint("toolu_", s.calls)
	s.record(s.entry(assistant("tool_use", object{"type": "tool_use", "id": id, "name": fields.Name, "input": fields.Input})))
	s.dialog = true
	s.reports += "\x1b]7501;state=blocked:kind=permission\a"
	s.show()

	decision := must(runHook("PermissionRequest", call))
	decisions := must(os.OpenFile("decisions.log", os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
	defer decisions.Close()
	must(decisions.Write(decision))
	var output struct {
		HookSpecificOutput struct{ Decision struct{ Message string } }
	}
	must(0, json.Unmarshal(decision, &output))
	denial := output.HookSpecificOutput.Decision.Message
	s.record(s.entry(user([]object{{"type": "tool_result", "tool_use_id": id, "is_error": denial != "", "content": denial}})))
	s.dialog = false
	s.reports += "\x1b]7501;state=working\a"
	s.show()
}

func (s *standIn) call(text string) {
	use := object{"type": "tool_use", "name": "Bash", "input": object{"command": "seq 3"}}
	s.record(s.entry(assistant("tool_use", textBlock(text), use)))
	s.record(s.entry(user([]object{{"type": "tool_result", "content": "1\n2\n3"}})))
}

// readLine shows the screen, and returns what is in the input box at Enter. Ctrl+G runs $VISUAL on that text.
func (s *standIn) readLine() string {
	s.show()
	for key := make([]byte, 1); must(os.Stdin.Read(key)) > 0 && key[0] != '\r'; {
		if key[0] != '\a' {
			s.box += string(key)
			continue
		}
		const file = "claude-prompt-1.md"
		editor := append(strings.Fields(os.Getenv("VISUAL")), file)
		must(0, exec.Command(editor[0], editor[1:]...).Run())
		s.box = string(must(os.ReadFile(file)))
		s.show()
	}
	line := strings.NewReplacer("\x1b[200~", "", "\x1b[201~", "", "\x15", "").Replace(s.box)
	s.box = ""
	return line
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
		rows = slices.Concat([]string{" ▐▛███▛█   Claude Code v2.1.358"}, rows, []string{"", rule})
		if s.dialog {
			rows = append(rows, " Do you want to proceed?", " ❯ 1. Yes", "   2. No", "", " esc to cancel")
		} else {
			rows = append(rows, "❯\u00a0"+strings.ReplaceAll(s.box, "\n", "\r\n  "), rule, "  ? for shortcuts")
		}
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
