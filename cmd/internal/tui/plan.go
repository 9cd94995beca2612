package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// planCell shows what the current or last reconcile intended to do. A controller does not record its intent, so this
// is inferred from the calls that the reconcile goes on to make.
func (c column) planCell() cell {
	if c.Reconcile == nil {
		return cell{}
	}
	plan := c.Plan(c.Reconcile)
	if c.Position < int(plan.Made) {
		return cell{}
	}
	calls := slices.CompactFunc(slices.DeleteFunc(slices.Clone(plan.Writes), c.onlyReports), isRetry)
	counted, wanted, counts := c.countedInReconcile()
	switch {
	case len(calls) > 0:
		var gap int
		if counts && plan.CutShort {
			gap = int(math.Round(wanted - counted))
		}
		return newCell(c.faded(), c.describePlan(calls, gap)...)
	case plan.CutShort && plan.Writes == nil:
		return newCell(c.faded(), "nothing: it does not finish", "nothing")
	case counts && counted != wanted:
		return newCell(c.faded(), "to hold back")
	case plan.Writes != nil:
		return newCell(c.faded(), "only to write the status", "status only")
	default:
		return newCell(c.faded(), "nothing to do")
	}
}

// isRetry reports whether two consecutive calls have the same verb and target. Creates are never retries, because
// two creates can share a generateName prefix.
func isRetry(a, b *record.Event) bool {
	return a.Verb != "create" && a.Name != "" && a.Name == b.Name && a.Verb == b.Verb && a.Kind == b.Kind && a.Peer == b.Peer
}

// onlyReports reports whether a call will change nothing but a status.
func (c column) onlyReports(call *record.Event) bool {
	change := c.effectOf(call, len(c.Events))
	return change != nil && change.StatusOnly
}

// describePlan describes planned calls, with the longest wording first. Calls with the same verb and kind are counted
// together. gap is how many objects of the controlled kind the reconcile meant to create or, if negative, to delete.
func (c column) describePlan(calls []*record.Event, gap int) []string {
	var long, short []string
	for len(calls) > 0 {
		first, before := calls[0], len(calls)
		calls = slices.DeleteFunc(calls, func(e *record.Event) bool { return e.Verb == first.Verb && e.Kind == first.Kind })
		n := before - len(calls)
		if kind := c.EntityKind(first.Kind); kind != nil && kind.Signal == c.run.Controlled() {
			n = max(n, map[string]int{"create": gap, "delete": -gap}[first.Verb])
		}
		switch {
		case addsOrRemoves(first):
			long, short = append(long, first.Verb+" "+record.Count(n, first.Kind)), append(short, fmt.Sprint(first.Verb, " ", n))
		case n > 1:
			text := fmt.Sprintf("%s ×%d", first.Verb, n)
			long, short = append(long, text), append(short, text)
		default:
			l, s := c.describeCall(first, nil)
			long, short = append(long, l), append(short, s)
		}
	}
	return []string{strings.Join(long, "; "), strings.Join(short, "; ")}
}
