package record

import "slices"

// A lane that is recorded for its explanation must never be stopped for using too
// much memory. So after its first events, it keeps only the events that a finding
// may refer to.
const (
	// keptAround is how many events are kept on each side of a finding's start and
	// end, and keptLatest is how many are kept at the end of the lane.
	keptAround = 300
	keptLatest = 2_000
	// maxCauses limits how many events are kept because they are causes of kept
	// events.
	maxCauses = 5_000
)

type abridger struct {
	// head is how many events come before the part that is abridged, or zero while none is.
	head, headVersions int
	// nextAbridge is the use of memory at which it is abridged again.
	nextAbridge int
	// pins, if not nil, returns the events that start and end findings, and the other
	// events that findings refer to.
	pins func() (ends, causes []ID)
}

// full reports whether it is time to abridge.
func (r *Recorder) full() bool {
	if r.head == 0 {
		return r.used > r.budget/2 || len(r.lane.Events) >= r.headLimit()
	}
	return r.used > r.nextAbridge
}

func (r *Recorder) headLimit() int {
	if r.detail == Brief {
		return briefEvents
	}
	return 2 * fullIdle
}

func (r *Recorder) abridge() {
	l := r.lane
	if r.head == 0 {
		r.head, r.headVersions = max(r.pruned, 1), len(l.Versions)
	}
	tail := l.Events[r.head:]
	keep := r.markNeeded(tail)
	versions := map[int64]bool{}
	n := r.head
	for i := range tail {
		e := &tail[i]
		if !keep[i] {
			if l.AbridgedFrom == 0 {
				l.AbridgedFrom = max(e.At, 1)
			}
			r.used -= e.size()
			continue
		}
		versions[e.Version] = true
		if e.Read != nil && len(e.Read.Versions) == 1 {
			versions[e.Read.Versions[0]] = true
		}
		l.Events[n] = *e
		n++
	}
	clear(l.Events[n:])
	l.Events = l.Events[:n]
	rest := slices.DeleteFunc(l.Versions[r.headVersions:], func(v Version) bool {
		drop := !versions[v.ResourceVersion] && v.At < Time(r.kernel.Now())
		if drop {
			r.used -= v.size()
		}
		return drop
	})
	l.Versions = l.Versions[:r.headVersions+len(rest)]
	r.pruned, r.nextPrune = max(n-recentEvents, r.head), n+r.batch()
	r.nextAbridge = r.used + min(r.budget/8, 4<<20)
}

// markNeeded marks the events to keep: the latest events, the last event of each
// fault, the events near the start and end of each finding, and their causes.
func (r *Recorder) markNeeded(tail []Event) []bool {
	keep := make([]bool, len(tail))
	// The kept events must fit the budget, and one event can list thousands of
	// objects.
	room := r.budget / 4
	take := func(i int) bool {
		if i < 0 || i >= len(tail) || keep[i] || room < 0 {
			return false
		}
		keep[i], room = true, room-tail[i].size()-objectSize/8
		return true
	}
	var ends, roots []ID
	if r.pins != nil {
		ends, roots = r.pins()
	}
	roots = slices.Concat(roots, ends, lastFaults(tail))
	for n := 0; n < len(roots) && n < maxCauses; n++ {
		i := find(tail, roots[n])
		added := take(i)
		if added {
			roots = append(roots, tail[i].Cause, tail[i].Fault, tail[i].Reconcile)
		}
	}
	for away := range keptLatest {
		take(len(tail) - 1 - away)
	}
	for _, id := range ends {
		for i, away := find(tail, id), 1; i >= 0 && away <= keptAround; away++ {
			take(i - away)
			take(i + away)
		}
	}
	return keep
}

// lastFaults returns the last firing of each timeline entry, and the last event of
// each other type that can matter much later.
func lastFaults(events []Event) (ids []ID) {
	const most = 100
	type sort struct {
		Type
		entry int
		name  string
	}
	seen := map[sort]bool{}
	for i := len(events) - 1; i >= 0 && len(ids) < most; i-- {
		e := &events[i]
		key := sort{Type: e.Type, entry: e.Entry}
		if e.Type == Breach {
			key.name = e.Name
		}
		if (e.Type == Action || e.Type == Breach || e.IsAnomaly()) && !seen[key] {
			seen[key], ids = true, append(ids, e.ID)
		}
	}
	return ids
}
