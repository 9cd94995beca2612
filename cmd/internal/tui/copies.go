package tui

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// copyOf returns a short suffix, such as "/2", that identifies one of a controller's processes. It returns "" if the
// controller has only one process.
func (k *laneIndex) copyOf(actor string) string {
	if len(k.Loop.Copies) == 0 || !k.Owns(actor) {
		return ""
	}
	return pick(actor == k.Name, "/1", strings.TrimPrefix(actor, k.Name))
}

// actorLabel returns the label that the log shows before an actor's event.
func (k *laneIndex) actorLabel(actor string) string {
	if !k.Owns(actor) {
		return actor
	} else if own := k.copyOf(actor); own != "" {
		return "copy " + own[1:]
	}
	return ""
}

// inactiveReason returns the reason that the controller is not processing its queue, and reports whether there is such a
// reason.
func (c column) inactiveReason() (cell, bool) {
	left := func(e *record.Event) string { return (e.At + e.Wait - c.Now).String() }
	switch {
	case c.Paused != nil && c.Paused.Wait == record.Never:
		return newCell(term.Warn, "frozen to the end"), true
	case c.Paused != nil:
		return newCell(term.Warn, "frozen for "+left(c.Paused)+" more", "frozen "+left(c.Paused)), true
	case c.Down != nil && c.Loop.Elects && (c.Now-c.Down.At >= c.Down.Wait || slices.ContainsFunc(c.Others, func(p replay.Process) bool { return p.Down == nil || c.Now-p.Down.At >= p.Down.Wait })):
		return newCell(term.Warn, "none: waiting for the Lease to expire", "no leader yet"), true
	default:
		return cell{}, false
	}
}
