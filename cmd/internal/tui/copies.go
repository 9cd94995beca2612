package tui

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// copyOf tells one of a controller's processes from the rest in a few columns: "/2".
// It returns "" if there is only one.
func (k *track) copyOf(actor string) string {
	if len(k.Loop.Copies) == 0 || !k.Owns(actor) {
		return ""
	}
	return pick(actor == k.Name, "/1", strings.TrimPrefix(actor, k.Name))
}

// actorLabel is what the log has in front of an event.
func (k *track) actorLabel(actor string) string {
	if !k.Owns(actor) {
		return actor
	} else if own := k.copyOf(actor); own != "" {
		return "copy " + own[1:]
	}
	return ""
}

// absence says why the controller takes nothing from its queue, or reports false.
func (c column) absence() (cell, bool) {
	left := func(e *record.Event) string { return (e.At + e.Wait - c.Now).String() }
	switch {
	case c.Paused != nil && c.Paused.Wait == record.Never:
		return say(term.Warn, "frozen for good"), true
	case c.Paused != nil:
		return say(term.Warn, "frozen for "+left(c.Paused)+" more", "frozen "+left(c.Paused)), true
	case c.Down != nil && c.Loop.Elects && (c.Now-c.Down.At >= c.Down.Wait || slices.ContainsFunc(c.Others, func(p replay.Process) bool { return p.Down == nil || c.Now-p.Down.At >= p.Down.Wait })):
		return say(term.Warn, "none: waiting for the Lease to expire", "no leader yet"), true
	default:
		return cell{}, false
	}
}
