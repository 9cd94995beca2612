package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestTheMapTakesThePlaceOfTheTable(t *testing.T) {
	u := start(t, "double-create").sees("m map").keys("m v").sees("controller", "API server", `cache.*lacks \d`, `\?db-`, "◆", "m table").misses("believes  ")
	u.keys("?").keys("end").sees("is a missing object").keys("esc m").sees("^believes").misses("API server─")
}

func TestWideWindowsMapLanesSideBySide(t *testing.T) {
	u := newUser(t, Options{Run: runOf(t, "split-brain")}, 160, 50).keys("m v").sees(`^▸unfenced ✗.* fenced`, "controller.*controller", "╳", "─ log of unfenced")
	u.send(tea.MouseClickMsg{X: 100, Y: 10, Button: tea.MouseLeft})
	u.sees("▸fenced").keys("f").misses(" unfenced ✗")
}

func TestEveryLessonHasAMapAtAnySize(t *testing.T) {
	eachLesson(t, func(t *testing.T, lesson string) {
		for _, size := range [][2]int{{leastWidth, leastHeight}, {80, 24}, {140, 28}, {200, 60}} {
			u := newUser(t, Options{Run: runOf(t, lesson)}, size[0], size[1]).keys("m")
			for _, keys := range []string{"", "d", "v", "tab right", "end"} {
				u.keys(keys).sees("╭", "[▶◀▲▼]")
			}
		}
	})
}
