package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// callSections returns the rows for the changes that the controller plans and makes, through the API server or by
// calling other components.
func callSections(t *runIndex, r, plans priority) (sections []section) {
	if t.any(func(k *laneIndex) bool { return (k.writes || k.commandsPeers) && !k.Owns(k.decider) }) {
		sections = append(sections, rowOf(plans, "decided", column.planCell))
	}
	more := rowRequest{rank: spare, rows: pick(r < spare, 1, 0)}
	if t.any(func(k *laneIndex) bool { return k.commandsPeers }) {
		sections = append(sections, blockOf(pick(r < spare, essential, r), "told", func(c column, rows int) []cell { return c.calls(c.LastCommand, rows) }, more))
	}
	if t.any(func(k *laneIndex) bool { return k.writes && !k.Owns(k.decider) }) {
		sections = append(sections, blockOf(r, "wrote", column.writesCells, more))
	}
	return sections
}

func (c column) writesCells(rows int) []cell {
	if c.Throttled != nil {
		return []cell{newCell(term.Warn, c.Throttled.Verb+" waits for the rate limit", "rate limited")}
	}
	if counted, wanted, is := c.skippedCorrection(); is {
		return []cell{newCell(term.Warn, "nothing, though it counts "+counted+" of "+wanted, "nothing, at "+counted+" of "+wanted, "held back")}
	}
	return c.calls(c.LastWrite, rows)
}

// skippedCorrection reports whether the last reconcile relied only on a count, found that it differed from the setpoint, and
// wrote nothing.
func (c column) skippedCorrection() (counted, wanted string, is bool) {
	if c.Finish == nil || c.Finish.Type != record.Done || c.Finish.Error != "" || c.LastWrite != nil && c.LastWrite.Reconcile == c.Reconcile.ID {
		return "", "", false
	}
	count, want, counts := c.countedInReconcile()
	return record.Number(count), record.Number(want), counts && count != want
}

// countedInReconcile returns the count that the current reconcile read and the setpoint that it compared the count with.
// It also reports whether the reconcile relies only on that count.
func (c column) countedInReconcile() (counted, wanted float64, counts bool) {
	count, reads := c.believed(c.run.Signal(c.run.Controlled()))
	spec, _ := c.believed(c.run.Signal(c.Loop.Setpoint))
	reportsOnly := !c.creates && len(c.Loop.Alongside) > 0 // another controller is responsible for closing the gap
	counts = !c.queriesPeers && !reportsOnly && reads && count.Known && spec.Known && count.Read != nil && count.Read.Reconcile == c.Reconcile.ID
	return count.Value - float64(count.Made), spec.Value, counts
}

// calls describes the writes of the last reconcile that changed anything, up to a call or its reply. Most reconciles
// change nothing, and showing them would clear the row at once.
func (c column) calls(last *record.Event, rows int) []cell {
	if last == nil {
		return []cell{newCell(term.Dim, "nothing yet")}
	}
	long, short, main := c.describeCalls(c.Writes(last))
	if long == nil {
		return nil // only a damaged recording has a reply with no call
	}
	style, outcome, mark := term.Plain, "", ""
	awaited := last.Type == record.Call && c.Down == nil
	switch {
	case last.Error != "":
		style, outcome, mark = term.Warn, " ✗ "+last.Error, " ✗"
	case awaited:
		style, outcome, mark = term.Accent, ", awaiting the reply", "…"
	case last.Type == record.Call:
		style, outcome, mark = term.Warn, ", with no reply before the crash", " ?"
	}
	if mark == "" && main >= 0 && !c.queriesPeers {
		long, short = long[:main+1], short[:main+1]
	}
	var ago string
	if !awaited && c.Now-last.At >= record.Late {
		style, ago = pick(style == term.Plain, term.Dim, style), ", "+(c.Now-last.At).String()+" ago"
	}
	var cells []cell
	for ; len(long) > 1 && len(cells) < rows-1; long, short, main = long[1:], short[1:], main-1 {
		cells = append(cells, newCell(pick(ago == "", term.Plain, term.Dim), long[0], short[0]))
	}
	n := pick(mark == "" && main >= 0, main, len(long)-1)
	wordings := []string{strings.Join(long, "; ") + outcome + ago, strings.Join(short, "; ") + outcome + ago, long[n] + outcome + ago}
	if last.Error != "" { // the error says more than the object does
		wordings = append(wordings, short[n]+outcome, last.Verb+outcome, "✗ "+last.Error)
	}
	return append(cells, newCell(style, append(wordings, long[n]+mark+ago, long[n]+mark, short[n]+mark+ago, short[n]+mark)...))
}

// describeCalls returns long and short descriptions of calls. Consecutive creates or deletes of one kind are counted
// together. main is the index of the last description that changed more than a status, or -1.
func (c column) describeCalls(calls []*record.Event) (long, short []string, main int) {
	main = -1
	for len(calls) > 0 {
		first := calls[0]
		n := slices.IndexFunc(calls, func(e *record.Event) bool { return e.Verb != first.Verb || e.Kind != first.Kind })
		if n < 0 {
			n = len(calls)
		}
		if n > 1 && addsOrRemoves(first) {
			long, short = append(long, first.Verb+" "+record.Count(n, first.Kind)), append(short, first.Verb+" "+record.Number(float64(n)))
			calls, main = calls[n:], len(long)-1
			continue
		}
		change := c.effectOf(first, c.Position)
		if change == nil || !change.StatusOnly {
			main = len(long)
		}
		l, s := c.describeCall(first, change)
		long, short, calls = append(long, l), append(short, s), calls[1:]
	}
	return long, short, main
}

func addsOrRemoves(call *record.Event) bool {
	return call.Peer == "" && (call.Verb == "create" || call.Verb == "delete")
}

// effectOf returns the change that a call has made within the first done events, or nil.
func (c column) effectOf(call *record.Event, done int) *record.Event {
	for i := int(call.ID); i < done && c.Events[i].Reconcile != call.Reconcile && c.Events[i].At <= call.At+call.Wait; i++ {
		if e := &c.Events[i]; e.Type == record.Change && e.Cause == call.ID && e.Kind == call.Kind {
			return e
		}
	}
	return nil
}

// describeCall returns a long and a short description of a call. A write that has been applied is described by its change.
func (c column) describeCall(call, change *record.Event) (long, short string) {
	short = call.Verb + " " + cmp.Or(call.Name, call.Kind)
	switch {
	case call.ToEntity(): // the name first, or "follow db-0" would say the opposite
		return call.Name + ": " + cmp.Or(call.Text, call.Verb), call.Name + ": " + call.Verb
	case call.Peer != "":
		return call.Peer + ": " + cmp.Or(call.Text, call.Verb), joinNonEmpty(" ", call.Verb, call.Name)
	case change == nil:
		return joinNonEmpty(" ", call.Verb, call.Kind, call.Name), short
	case change.Verb != record.Modified || call.Verb == "delete":
		return joinNonEmpty(" ", call.Verb, change.Kind, change.Name), short
	case change.StatusOnly && !c.queriesPeers: // it only reports what the rows above show
		return change.Text, "the status"
	case change.Kind == c.Loop.Spec: // the object's name adds nothing, so only the change is shown
		return change.Text, c.Brief(change)
	default:
		return c.Label(change) + ": " + change.Text, short
	}
}
