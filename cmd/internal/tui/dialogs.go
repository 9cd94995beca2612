package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/term"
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
	// A presentation remote has only PageDown to go forward, so at the end of the text that key closes the pager.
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

func (u *menu) scrollBy(_ *model, lines int) { u.chosen = max(min(u.chosen+lines, len(u.items)-1), 0) }

func (u *menu) press(m *model, msg tea.KeyPressMsg) tea.Cmd {
	switch key := msg.String(); {
	case (key == "enter" || key == "right") && len(u.items) > 0:
		return u.items[u.chosen].choose()
	case key == "esc" && m.runIndex != nil:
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
	u.drawItems(m, screen, "↓ ↑ choose|Enter select|"+pick(m.runIndex != nil, "Esc back|", "")+"q quit")
	return screen
}

// drawItems fills the screen with the title, the items and the key hints. It leaves the second row empty.
func (u *menu) drawItems(m *model, screen []string, hints string) {
	clear(screen)
	screen[0] = newRow(m.width).add(term.Bold, u.title+" ").rule().String()
	width, top := 0, u.top(m)
	for _, it := range u.items {
		width = min(max(width, term.Width(it.label)), m.width-12)
	}
	for i, it := range u.items[top:min(top+u.rows(m), len(u.items))] {
		chosen := top+i == u.chosen
		r := newRow(m.width).add(term.Accent, pick(chosen, "▸ ", "  ")).add(pick(chosen, term.Picked, term.Plain), it.label)
		screen[2+i] = r.to(width+3).add(it.style, " "+it.detail).String()
	}
	var about []string
	if len(u.items) > 0 {
		about = term.Wrap(u.items[u.chosen].about, m.width)
	}
	for i, line := range about[:min(len(about), 2)] {
		screen[m.height-3+i] = newRow(m.width).add(term.Dim, line).String()
	}
	foot := hint(newRow(m.width), hints)
	if len(u.items) > u.rows(m) {
		foot.add(term.Dim, fmt.Sprintf("%d of %d", u.chosen+1, len(u.items)))
	}
	screen[m.height-1] = foot.String()
}
