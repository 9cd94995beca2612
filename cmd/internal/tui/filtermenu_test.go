package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestTheInjectMenuFiltersAsYouType(t *testing.T) {
	u := start(t, "missed-event").keys("i").sees("type to filter", "deletePod", "crashController")
	u.keys("C R A S H").sees("^> CRASH", "^▸ crashController ", "^  crashPod ").misses("deletePod")
	u.keys("space c o n t r").sees("^▸ crashController ").misses("crashPod")
	u.keys("enter").sees("^crashController at ").keys("enter").sees(`\[1 change\]`)
}

func TestTheInjectMenuListsNamesBeforeDescriptions(t *testing.T) {
	// The description of killPostgres, which is earlier in the list, mentions the kubelet too.
	start(t, "missed-event").keys("i k u b e l e t").sees("^▸ killPostgres ").misses("dropEvents")
	// The descriptions of several earlier actions mention a controller.
	start(t, "missed-event").keys("i c o n t r o l l e r").sees("^▸ crashController ", "^  dropEvents ")
}

func TestAFilterThatMatchesNothingCanBeCorrected(t *testing.T) {
	u := start(t, "missed-event").keys("i f a i l n")
	_, cmd := u.Update(keyPress("q"))
	if cmd != nil {
		t.Error("q quit the stepper while the user was typing")
	}
	u.keys("down end enter").sees("^> failnq", "Nothing matches")
	u.send(tea.KeyPressMsg{Code: tea.KeyBackspace})
	u.sees("^▸ failNode ")
	u.keys("esc").sees("type to filter", "deletePod")
	u.send(tea.PasteMsg{Content: "stall"})
	u.sees("^▸ stallWatch ").keys("esc esc").misses("Inject at")
}
