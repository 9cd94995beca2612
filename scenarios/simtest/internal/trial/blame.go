package trial

import (
	"slices"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/state"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// blame records an event for each violation, and links it to the responsible write if there is one. It returns the
// kind that the first violation has too many or too few objects of, or "".
func (t *Trial) blame(l *record.Lane, v *Verdict) (kind string) {
	l.Violations = slices.Clone(l.Violations)
	for i := range l.Violations {
		broken := &l.Violations[i]
		if broken.Event == 0 { // the recording was full, or closed
			broken.Event = record.ID(len(l.Events) + 1)
			l.Events = append(l.Events, record.Event{ID: broken.Event, At: broken.At, Type: record.Breach, Actor: record.World, Name: broken.Invariant, Text: broken.Detail})
		}
		var counted string
		mismatch := slices.IndexFunc(v.Mismatches, func(m state.Mismatch) bool { return m.Text == broken.Detail })
		switch violate := l.Event(broken.Event); {
		case mismatch >= 0 && violate.Cause == 0:
			m := &v.Mismatches[mismatch]
			violate.Cause = culprit(l, m)
			if m.Path == "" {
				counted = m.Kind()
			}
		case violate.Cause != 0:
			for _, e := range l.Batch(l.Event(violate.Cause)) {
				if e.Type == record.Change && e.Verb != record.Modified {
					counted = e.Kind
				}
			}
		}
		if t.OnlyReordered() {
			broken.Detail += "; this is a race, which needs only another order"
			l.Event(broken.Event).Text = broken.Detail
		}
		if i == 0 {
			kind = counted
		}
	}
	return kind
}

// culprit returns the write that caused a mismatch, or 0. If there are several, it prefers the last write by a
// reconcile that had misleading reads, since a later reconcile may have acted correctly. Otherwise it takes the
// last write.
func culprit(l *record.Lane, m *state.Mismatch) (id record.ID) {
	latest, misled := map[int64]*kube.Object{}, map[record.ID]bool{}
	var suspect bool
	for i := range l.Events {
		e := &l.Events[i]
		if e.Type == record.Read && e.Read.Stale && e.Kind == m.Kind() {
			misled[e.Reconcile] = true
		}
		version := l.Version(e.Version)
		if e.Type != record.Change || version == nil {
			continue
		}
		o, _ := version.Object.Source.(*kube.Object)
		before := latest[version.UID]
		latest[version.UID] = o
		if !m.MadeBy(before, o, version.Gone) {
			continue
		}
		call := l.Event(e.Cause)
		if wrong := m.Path == "" && call != nil && call.Reconcile != 0 && misled[call.Reconcile]; wrong || !suspect {
			id, suspect = e.ID, wrong
		}
	}
	return id
}
