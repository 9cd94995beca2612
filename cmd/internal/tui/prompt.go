package tui

import (
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/spec"
)

// prompt asks for a line of text, at the bottom of the stepper. It does its own editing, because importing
// bubbles/textinput slows the start of every command: its dependencies search PATH for a clipboard program and,
// inside tmux, run `tmux info`.
type prompt struct {
	question, help string
	text           []rune
	at             int
	// isSuggestion is true while the text is a suggestion, which typing replaces.
	isSuggestion bool
	errorText    string
	answer       func(text string) (tea.Cmd, error)
	// skip, if set, is called in place of just closing.
	skip func()
}

func (m *model) ask(question, suggestion, help string, answer func(string) (tea.Cmd, error)) *prompt {
	p := &prompt{question: question, help: help, text: []rune(suggestion), isSuggestion: true, answer: answer}
	p.at, m.dialog = len(p.text), p
	return p
}

// withoutCommand adapts an answer handler that returns no command.
func withoutCommand(answer func(string) error) func(string) (tea.Cmd, error) {
	return func(text string) (tea.Cmd, error) { return nil, answer(text) }
}

func (p *prompt) insert(text string) {
	if p.isSuggestion {
		p.text, p.at = nil, 0
	}
	runes := []rune(term.Clean(text))
	p.text, p.at, p.isSuggestion = slices.Insert(p.text, p.at, runes...), p.at+len(runes), false
}

func (p *prompt) press(m *model, msg tea.KeyPressMsg) tea.Cmd {
	switch key := msg.String(); {
	case key == "esc" || key == "pgdown" && p.skip != nil:
		m.dialog = nil
		if p.skip != nil {
			p.skip()
		}
	case key == "enter":
		m.dialog = nil
		cmd, err := p.answer(strings.TrimSpace(string(p.text)))
		if err != nil {
			m.dialog, p.errorText, p.isSuggestion = p, formatInputError(err), false
		}
		return cmd
	case msg.Text != "":
		p.insert(msg.Text)
	default:
		p.edit(key)
	}
	return nil
}

func (p *prompt) edit(key string) {
	p.isSuggestion = false
	switch key {
	case "left":
		p.at = max(p.at-1, 0)
	case "right":
		p.at = min(p.at+1, len(p.text))
	case "home", "ctrl+a":
		p.at = 0
	case "end", "ctrl+e":
		p.at = len(p.text)
	case "backspace", "ctrl+h":
		p.text, p.at = slices.Delete(p.text, max(p.at-1, 0), p.at), max(p.at-1, 0)
	case "delete":
		p.text = slices.Delete(p.text, p.at, min(p.at+1, len(p.text)))
	case "ctrl+u":
		p.text, p.at = p.text[p.at:], 0
	}
}

// formatInputError formats an error without its position, because the user is looking at the text.
func formatInputError(err error) string {
	if problems, ok := errors.AsType[spec.Problems](err); ok {
		return problems[0].What + ": " + problems[0].Hint
	}
	return err.Error()
}

func (p *prompt) draw(m *model, screen []string) []string {
	help := term.Paragraph(pick(p.errorText == "", term.Dim, term.Bad), pick(p.errorText == "", p.help, p.errorText), 0, m.width)
	before, after := p.text[max(p.at-m.width+12, 0):p.at], string(p.text[p.at:])
	input := newRow(m.width).add(term.Accent, "> ").add(pick(p.isSuggestion, term.Picked, term.Plain), string(before)).add(term.Accent, "▏").add(term.Plain, after)
	return overlay(m, screen, term.Paragraph(term.Bold, p.question, 0, m.width), input.String(), help[:min(len(help), 3)])
}

// overlay draws a question, an input line and help text over the bottom of the screen.
func overlay(m *model, screen []string, question []term.Line, line string, help []term.Line) []string {
	rows := []string{newRow(m.width).rule().String()}
	for _, l := range question[:min(len(question), 4)] {
		rows = append(rows, newRow(m.width).add(l.Style, l.Text).String())
	}
	rows = append(rows, line)
	for _, l := range help {
		rows = append(rows, newRow(m.width).add(l.Style, l.Text).String())
	}
	top := min(m.layout().logTop, m.height-len(rows))
	clear(screen[top:])
	copy(screen[top:], rows)
	return screen
}

// confirm is a dialog that shows a message or a question, and closes on any key.
type confirm struct {
	text  []term.Line
	hints string
	// then is called with the key that closed the dialog.
	then func(key string) tea.Cmd
}

// askYesNo asks a question, and acts only on y.
func (m *model) askYesNo(question, hints, otherwise string, act func() tea.Cmd) {
	m.dialog = &confirm{[]term.Line{{Style: term.Warn, Text: question}}, hints, func(key string) tea.Cmd {
		if strings.EqualFold(key, "y") {
			return act()
		}
		m.notice = otherwise
		return nil
	}}
}

func (c *confirm) press(m *model, msg tea.KeyPressMsg) tea.Cmd {
	m.dialog = nil
	return c.then(msg.String())
}

func (c *confirm) draw(m *model, screen []string) []string {
	var lines []term.Line
	for _, l := range c.text {
		lines = append(lines, term.Paragraph(l.Style, l.Text, 0, m.width)...)
	}
	return overlay(m, screen, lines, hint(newRow(m.width), c.hints).String(), nil)
}
