package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/term"
)

// filterMenu is a menu that shows only the items that match what the user has typed.
type filterMenu struct {
	menu
	all    []item
	filter []rune
}

func newFilterMenu(title string, items []item) *filterMenu {
	return &filterMenu{menu: menu{title: title, items: items}, all: items}
}

func (u *filterMenu) insert(text string) {
	u.setFilter(append(u.filter, []rune(term.Clean(text))...))
}

// setFilter keeps the items that contain every word of the filter, in any case. Those that match by their label come
// first, so that typing a name and pressing Enter selects that item.
func (u *filterMenu) setFilter(filter []rune) {
	words := strings.Fields(strings.ToLower(string(filter)))
	matches := func(text string) bool {
		text = strings.ToLower(text)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
	var byLabel, byDetail []item
	for _, it := range u.all {
		switch {
		case matches(it.label):
			byLabel = append(byLabel, it)
		case matches(it.label + " " + it.detail):
			byDetail = append(byDetail, it)
		}
	}
	u.filter, u.items, u.chosen = filter, slices.Concat(byLabel, byDetail), 0
}

func (u *filterMenu) press(m *model, msg tea.KeyPressMsg) tea.Cmd {
	switch key := msg.String(); {
	case msg.Text != "":
		u.insert(msg.Text)
	case key == "backspace" || key == "ctrl+h":
		u.setFilter(u.filter[:max(len(u.filter)-1, 0)])
	case key == "ctrl+u" || key == "esc" && len(u.filter) > 0:
		u.setFilter(nil)
	default:
		return u.menu.press(m, msg)
	}
	return nil
}

func (u *filterMenu) draw(m *model, screen []string) []string {
	u.drawItems(m, screen, "↓ ↑ choose|Enter select|"+pick(len(u.filter) > 0, "Esc clear", "Esc back"))
	shown := u.filter[max(len(u.filter)-m.width/2, 0):]
	input := newRow(m.width).add(term.Accent, "> ").add(term.Plain, string(shown)).add(term.Accent, "▏")
	if len(u.filter) == 0 {
		input.add(term.Dim, "type to filter")
	}
	screen[1] = input.String()
	if len(u.items) == 0 {
		screen[2] = newRow(m.width).add(term.Dim, "  Nothing matches.").String()
	}
	return screen
}
