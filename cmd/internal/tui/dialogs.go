package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/spec"
)

// scrollKeys returns how far a key scrolls, given how far a page does.
func scrollKeys(key string, page int) int {
	const all = 1 << 24
	return map[string]int{"down": 1, "j": 1, "up": -1, "k": -1, "pgdown": page, "space": page, "pgup": -page, "end": all, "home": -all}[key]
}

// pager shows a text in place of the stepper.
type pager struct {
	title string
	// text lays the lines out for a width.
	text func(width int) []term.Line
	top  int
	// under is the dialog to go back to, if any.
	under dialog
}

func (m *model) page(title string, text func(width int) []term.Line) {
	m.dialog = &pager{title: title, text: text, under: m.dialog}
}

func (p *pager) scrollBy(m *model, lines int) {
	p.top = max(min(p.top+lines, len(p.text(m.width))-(m.height-3)), 0)
}

func (p *pager) press(m *model, msg tea.KeyPressMsg) tea.Cmd {
	top := p.top
	p.scrollBy(m, scrollKeys(msg.String(), m.height-4))
	// A clicker has only one key to go on with, so at the end that one closes.
	if scrollKeys(msg.String(), 1) == 0 || msg.String() == "pgdown" && p.top == top {
		m.dialog = p.under
	}
	return nil
}

func (p *pager) draw(m *model, screen []string) []string {
	clear(screen)
	lines := p.text(m.width)
	top := min(p.top, max(len(lines)-1, 0))
	shown := lines[top:min(top+m.height-3, len(lines))]
	screen[0] = newRow(m.width).add(term.Bold, p.title+" ").rule().String()
	for i, line := range shown {
		screen[2+i] = newRow(m.width).add(line.Style, line.Text).String()
	}
	foot := hint(newRow(m.width), "Esc back|q quit")
	if len(shown) < len(lines) {
		hint(foot, "↓ ↑ scroll").add(term.Dim, fmt.Sprintf("lines %d to %d of %d", top+1, top+len(shown), len(lines)))
	}
	screen[m.height-1] = foot.String()
	return screen
}

// menu offers choices in place of the stepper.
type menu struct {
	title  string
	items  []item
	chosen int
}

type item struct {
	label, detail string
	// about is shown below the menu while the item is chosen.
	about  string
	style  term.Style
	choose func() tea.Cmd
}

func (u *menu) rows(m *model) int { return m.height - 6 }

func (u *menu) top(m *model) int { return max(u.chosen-u.rows(m)+1, 0) }

func (u *menu) scrollBy(_ *model, lines int) { u.chosen = min(max(u.chosen+lines, 0), len(u.items)-1) }

func (u *menu) press(m *model, msg tea.KeyPressMsg) tea.Cmd {
	switch key := msg.String(); {
	case key == "enter" || key == "right":
		return u.items[u.chosen].choose()
	case key == "esc" && m.take != nil:
		m.dialog = nil
	default:
		u.scrollBy(m, scrollKeys(key, 1))
	}
	return nil
}

func (u *menu) click(m *model, y int) tea.Cmd {
	i := u.top(m) + y - 2
	if y < 2 || y >= 2+u.rows(m) || i >= len(u.items) {
		return nil
	}
	u.chosen = i
	return u.items[i].choose()
}

func (u *menu) draw(m *model, screen []string) []string {
	clear(screen)
	screen[0] = newRow(m.width).add(term.Bold, u.title+" ").rule().String()
	width, top := 0, u.top(m)
	for _, it := range u.items {
		width = min(max(width, term.Width(it.label)), m.width*2/3)
	}
	for i, it := range u.items[top:min(top+u.rows(m), len(u.items))] {
		chosen := top+i == u.chosen
		r := newRow(m.width).add(term.Accent, pick(chosen, "▸ ", "  ")).add(pick(chosen, term.Picked, term.Plain), it.label)
		screen[2+i] = r.to(width+3).add(it.style, " "+it.detail).String()
	}
	about := term.Wrap(u.items[u.chosen].about, m.width)
	for i, line := range about[:min(len(about), 2)] {
		screen[m.height-3+i] = newRow(m.width).add(term.Dim, line).String()
	}
	foot := hint(newRow(m.width), "↓ ↑ choose|Enter take|"+pick(m.take != nil, "Esc back|", "")+"q quit")
	if len(u.items) > u.rows(m) {
		foot.add(term.Dim, fmt.Sprintf("%d of %d", u.chosen+1, len(u.items)))
	}
	screen[m.height-1] = foot.String()
	return screen
}

// prompt asks for a line of text, at the foot of the stepper. It does its own
// editing, since the usual input widget searches PATH for a clipboard program
// whenever any command of the binary starts.
type prompt struct {
	question, help string
	text           []rune
	at             int
	// offered means that the text is a suggestion, which typing replaces.
	offered bool
	wrong   string
	answer  func(text string) (tea.Cmd, error)
	// skip, if set, is called in place of just closing.
	skip func()
}

func (m *model) ask(question, suggestion, help string, answer func(string) (tea.Cmd, error)) *prompt {
	p := &prompt{question: question, help: help, text: []rune(suggestion), offered: true, answer: answer}
	p.at, m.dialog = len(p.text), p
	return p
}

// plainly adapts an answer that needs no slow work.
func plainly(answer func(string) error) func(string) (tea.Cmd, error) {
	return func(text string) (tea.Cmd, error) { return nil, answer(text) }
}

func (p *prompt) insert(text string) {
	if p.offered {
		p.text, p.at = nil, 0
	}
	runes := []rune(term.Clean(text))
	p.text, p.at, p.offered = slices.Insert(p.text, p.at, runes...), p.at+len(runes), false
}

func (p *prompt) press(m *model, msg tea.KeyPressMsg) tea.Cmd {
	switch key := msg.String(); {
	case key == "esc" || key == "pgdown" && p.skip != nil:
		if m.dialog = nil; p.skip != nil {
			p.skip()
		}
	case key == "enter":
		m.dialog = nil
		cmd, err := p.answer(strings.TrimSpace(string(p.text)))
		if err != nil {
			m.dialog, p.wrong, p.offered = p, complaint(err), false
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
	switch p.offered = false; key {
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

// complaint words an error without its place, which the user is looking at.
func complaint(err error) string {
	if problems, ok := errors.AsType[spec.Problems](err); ok {
		return problems[0].What + ": " + problems[0].Cure
	}
	return err.Error()
}

func (p *prompt) draw(m *model, screen []string) []string {
	help := term.Paragraph(pick(p.wrong == "", term.Dim, term.Bad), pick(p.wrong == "", p.help, p.wrong), 0, m.width)
	before, after := p.text[max(p.at-m.width+12, 0):p.at], string(p.text[p.at:])
	input := newRow(m.width).add(term.Accent, "> ").add(pick(p.offered, term.Picked, term.Plain), string(before)).add(term.Accent, "▏").add(term.Plain, after)
	return overlay(m, screen, term.Paragraph(term.Bold, p.question, 0, m.width), input.String(), help[:min(len(help), 3)])
}

// overlay draws a question, a line and some help over the foot of a screen.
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

// confirm tells something, and goes on at any key; or asks, and goes on at y.
type confirm struct {
	text  []term.Line
	hints string
	// then is given the key.
	then func(key string) tea.Cmd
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
