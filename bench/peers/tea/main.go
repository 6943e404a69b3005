// Tea is a Bubble Tea text input to type at. It draws:
//
//	READY pos=2;     how often Down was pressed
//	got1:5; [hello]  the number, length and text of the last line entered
//	> the next li
//
// Ctrl-C ends it.
package main

import (
	"fmt"
	"log"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
)

type model struct {
	input  textinput.Model
	downs  int
	lines  int
	answer string
}

func (m model) Init() tea.Cmd {
	return textinput.Blink
}

func (m model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	if key, isKey := message.(tea.KeyMsg); isKey {
		switch key.Type {
		case tea.KeyCtrlC:
			return m, tea.Quit
		case tea.KeyDown:
			m.downs++
			return m, nil
		case tea.KeyEnter:
			line := m.input.Value()
			m.lines++
			m.answer = fmt.Sprintf("got%d:%d; [%s]", m.lines, utf8.RuneCountInString(line), line)
			m.input.Reset()
			return m, nil
		}
	}
	var command tea.Cmd
	m.input, command = m.input.Update(message)
	return m, command
}

func (m model) View() string {
	return fmt.Sprintf("READY pos=%d;\n%s\n%s", m.downs, m.answer, m.input.View())
}

func main() {
	input := textinput.New()
	input.Focus()
	if _, err := tea.NewProgram(model{input: input}).Run(); err != nil {
		log.Fatal(err)
	}
}
