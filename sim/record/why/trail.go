package why

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// trail is a chain of causes in a trial, as it is being written.
type trail struct {
	*story
	links []Link
	// told are the events that have a link, and before those that had in an earlier explanation.
	told, before map[record.ID]bool
	// behind are events that a fault may have led to.
	behind []record.ID
}

func (s *story) newTrail() *trail { return &trail{story: s, told: map[record.ID]bool{}} }

func (t *trail) add(e *record.Event, text string) {
	if text != "" {
		t.links, t.told[e.ID] = append(t.links, t.link(e, text)), true
	}
}

func (t *trail) take() (links []Link) {
	links, t.links, t.before = t.links, nil, maps.Clone(t.told)
	return links
}

// faults ends a chain with those that it has met.
func (t *trail) faults() {
	slices.Sort(t.behind)
	for _, id := range t.behind {
		if action := t.Ancestor(t.Event(id), record.Action); action != nil && isFault(action) && !t.told[action.ID] {
			t.add(action, tellFault(action))
		}
	}
	t.behind = nil
}

// follow goes back from an event to a step, a fault or the start.
func (t *trail) follow(e *record.Event, isSubject bool) {
	if e != nil && e.Pass != 0 && e.Type != record.Call && !isSubject { // the pass's account has it
		e = t.Event(e.Pass)
		t.add(e, "It came to that in a pass on "+e.Name+", which began here.")
	}
	t.retrace(e, isSubject && e.Type != record.Reconcile)
}

// retrace tells a few passes in full. Those that only go round again are counted.
func (t *trail) retrace(e *record.Event, isSubject bool) {
	const mostPasses = 3
	seen, effect := map[string]bool{}, e
	for subject := e; e != nil; effect, e = e, t.Event(e.Cause) {
		t.behind = append(t.behind, e.Fault)
		switch {
		case e != subject && t.before[e.ID]:
			return
		case e.Type == record.Reconcile && len(seen) == mostPasses:
			t.add(e, "The chain goes further back from here.")
			return
		case e.Type == record.Reconcile:
			t.account(e, effect)
			seen[t.gist(e)] = true
			e = t.skipRounds(e, seen)
		case e.Type == record.Action && isFault(e):
			t.add(e, tellFault(e))
			return // a write may have set it off, and is not its cause
		case e.Type == record.Crash:
			t.crash(e)
		default:
			t.add(e, t.tellLink(e, isSubject && e == subject))
		}
	}
}

// skipRounds looks back from a pass over those that are like one already told. If there are
// several, it says so, and returns the first of them.
func (t *trail) skipRounds(pass *record.Event, seen map[string]bool) *record.Event {
	earlier := func(p *record.Event) *record.Event { return t.Ancestor(t.Event(p.Cause), record.Reconcile) }
	n, earliest := 0, pass
	for p := earlier(pass); p != nil && seen[t.gist(p)]; p = earlier(p) {
		n, earliest = n+1, p
	}
	if n < 2 {
		return pass
	}
	for e, previous := t.Event(pass.Cause), earlier(pass); e != previous; e = t.Event(e.Cause) {
		t.add(e, t.tellLink(e, false))
	}
	t.add(earliest, fmt.Sprintf("%d passes had gone round like that, each leading to the next. The first began here.", n))
	return earliest
}

// gist is the same for passes that are woken alike, and do alike.
func (t *trail) gist(pass *record.Event) string {
	parts := []string{pass.Name}
	if wake := t.Event(pass.Cause); wake != nil {
		parts = append(parts, string(wake.Reason))
	}
	for _, e := range t.steps(pass) {
		if e.Pass == pass.ID && (e.IsWrite() || e.Amiss()) {
			parts = append(parts, e.Verb, e.Kind, fmt.Sprint(e.Amiss()))
		}
	}
	return strings.Join(parts, " ")
}

// account says what a pass went by and what went wrong in it. Effect is what it led to.
func (t *trail) account(pass, effect *record.Event) {
	const most = 4
	steps, start := t.steps(pass), len(t.links)
	t.links = append(t.links, t.frozen(pass, steps, &t.behind)...)
	var sound []string
	var lastSound *record.Event
	for i := range steps {
		switch e := &steps[i]; {
		case e.Pass != pass.ID || t.told[e.ID]:
		case e.Type == record.Read && effect.Type == record.Call && e.ID > effect.ID: // a call rests on no later read
		case e.Type == record.Read && !e.Read.Stale:
			if what := t.found(e); !slices.Contains(sound, what) {
				sound, lastSound = append(sound, what), e
			}
		case len(t.links)-start >= 2*most:
			t.behind = append(t.behind, e.Fault)
		case e.Type == record.Read:
			t.staleRead(e)
		case e.Type == record.Reply && e.Error != "":
			t.add(e, t.tellFailure(e))
			t.behind = append(t.behind, e.Fault)
		case e.Type == record.Done && e.Error != "":
			t.add(e, "That pass returned an error: "+strings.TrimSuffix(e.Error, ".")+".")
		case e.Fault != 0:
			t.add(e, fmt.Sprintf("Its %s of %s took %s.", e.Verb, strings.TrimSpace(t.Label(e)), e.Wait))
			t.behind = append(t.behind, e.Fault)
		}
	}
	if lastSound != nil && len(t.links) == start {
		t.add(lastSound, "What that pass read was up to date: "+several(sound, most)+".")
	}
	t.told[pass.ID] = true
}

// found words what a read returned.
func (s *story) found(read *record.Event) string {
	switch n := len(read.Read.Versions); {
	case read.Verb != "get":
		return record.Count(n, read.Kind)
	case n == 0:
		return "no " + s.Label(read)
	default:
		return s.Label(read)
	}
}

// staleRead tells of one, and of the changes that it missed.
func (t *trail) staleRead(read *record.Event) {
	got, held := len(read.Read.Versions), len(read.Read.Held)
	text := "read " + t.found(read) + " from its cache, and the store had a newer version"
	switch {
	case read.Verb != "get" && got != held:
		text = fmt.Sprintf("listed %s in its cache, while the store held %d", t.found(read), held)
	case read.Verb != "get":
		text = "listed " + t.found(read) + " in its cache, and the store had changed since"
	case got == 0:
		text = "found " + t.found(read) + " in its cache, though the store had it"
	case held == 0:
		text = "read " + t.found(read) + " from its cache, though the store no longer had it"
	}
	t.add(read, "That pass "+text+".")
	lacked := t.Lacked(read)
	if len(lacked) == 0 {
		return
	}
	// What came or went explains a count, and what only changed does not.
	change := lacked[max(slices.IndexFunc(lacked, func(e *record.Event) bool { return e.Verb != record.Modified }), 0)]
	text = "The cache lacked " + t.deed(change)
	if cached := first(t.Events[read.ID:], func(e *record.Event) bool {
		return e.Type == record.Cache && e.Kind == change.Kind && e.Name == change.Name && e.Version >= change.Version
	}); cached != nil {
		text += ", which did not reach it until " + t.run.Stamp(cached.At)
	}
	if len(lacked) > 1 {
		text += ", and " + record.Plural(len(lacked)-1, "other change")
	}
	t.add(change, text+".")
	if stop := t.stopOf(read); stop != nil {
		t.behind = append(t.behind, stop.ID)
	}
}

// crash tells of one, and of the pass that it cut short.
func (t *trail) crash(e *record.Event) {
	if cause := t.Event(e.Cause); cause == nil || !isFault(cause) {
		t.add(e, "The manager had exited, of its own accord.")
		return
	}
	pass := last(t.Events[:e.ID], t.own(record.Reconcile))
	if pass == nil || !slices.ContainsFunc(t.steps(pass), func(step record.Event) bool { return step.ID == e.ID }) {
		t.add(e, "The manager had gone down, between passes.")
		return
	}
	made := "before it had changed anything"
	if changes := t.changesOf(pass); len(changes) > 0 {
		made = "after it had made " + t.nameDeeds(changes)
	}
	t.add(e, fmt.Sprintf("The manager had gone down in the pass on %s that began at %s, %s.", pass.Name, t.run.Stamp(pass.At), made))
}

func (s *story) changesOf(pass *record.Event) (changes []*record.Event) {
	steps := s.steps(pass)
	for i := range steps {
		if e := &steps[i]; e.Type == record.Change && s.passOf(e) == pass {
			changes = append(changes, e)
		}
	}
	return changes
}

// deed names a change: "the creation of Pod web-0".
func (s *story) deed(change *record.Event) string {
	switch v := s.Version(change.Version); {
	case change.Verb == record.Added:
		return "the creation of " + s.Label(change)
	case v != nil && v.Gone:
		return "the removal of " + s.Label(change)
	default:
		return "the change to " + s.Subject(change)
	}
}

func (s *story) nameDeeds(changes []*record.Event) string {
	names := make([]string, len(changes))
	for i, change := range changes {
		names[i] = s.deed(change)
	}
	return several(names, 3)
}

func (s *story) tellFailure(reply *record.Event) string {
	call, failure := "Its "+reply.Verb+" of "+strings.TrimSpace(s.Label(reply)), strings.TrimSuffix(reply.Error, ".")
	if reply.Reason == record.ReplyLost {
		return call + " landed, but it was told: " + failure + "."
	}
	return call + " failed: " + failure + "."
}

// tellLink is [story.tell], in the words of a test.
func (t *trail) tellLink(e *record.Event, isSubject bool) string {
	switch e.Type {
	case record.Action:
		return "It was a step of the test: " + strings.TrimSuffix(e.Text, ".") + "."
	case record.Change:
		return t.tellWrite(e)
	case record.Start:
		if e.Cause == 0 {
			return "The manager was starting."
		}
		return "The manager had restarted, with no memory."
	case record.Plant:
		return capitalized(e.Text) + "."
	case record.Enqueue:
		if e.Reason == record.Resync && !isSubject { // the test's own, which the next link tells of
			return ""
		}
		if news := t.Event(e.Cause); !isSubject && e.Wait == 0 && news != nil && news.Type == record.Deliver {
			if news.Reason == record.Relisted || news.Reason == record.Synced {
				return "The pass was woken by " + news.Reason.Waker() + "."
			}
			return "The pass was woken by the event “" + t.Subject(news) + "”."
		}
	case record.Deliver:
		if !isSubject && !e.Amiss() {
			return ""
		}
	case record.Cache:
		if stop := t.stopOf(e); e.Wait >= record.Late && stop != nil {
			t.behind = append(t.behind, stop.ID)
		}
	case record.WatchOn:
		if !isSubject && e.Wait == 0 {
			return ""
		}
	case record.Reply:
		if e.Error != "" {
			return t.tellFailure(e)
		}
	default:
	}
	return t.tell(e, isSubject)
}

func (t *trail) tellWrite(e *record.Event) string {
	did := fmt.Sprintf("%s was changed (%s)", t.Label(e), e.Text)
	switch e.Verb {
	case record.Added:
		did = t.Label(e) + " was created"
	case record.Deleted:
		did = t.Label(e) + " was removed"
	}
	switch pass := t.passOf(e); {
	case pass != nil:
		return fmt.Sprintf("%s by the pass on %s that began at %s.", did, pass.Name, t.run.Stamp(pass.At))
	case e.Actor == record.User && e.Cause == 0:
		return t.Label(e) + " was among the test's Objects."
	case e.Actor == record.User:
		return did + " by the test."
	default:
		return did + " by the " + e.Actor + "."
	}
}
