package why

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

const claimKind = "PersistentVolumeClaim"

// timeTravel is a pass that deleted claims for a cluster that was long gone.
type timeTravel struct {
	// read is of that cluster, which deleted began to delete, and list what filled the cache.
	read, deleted, list *record.Event
}

// travelOf returns how the pass of an event went back in time, or nil if it did not.
func (s *story) travelOf(pass record.ID) *timeTravel {
	read := first(s.Events[max(pass-1, 0):], func(e *record.Event) bool {
		return e.Pass == pass && e.Type == record.Read && e.Kind == record.SpecKind
	})
	if pass == 0 || read == nil || !read.Read.Stale || len(read.Read.Versions) != 1 {
		return nil
	}
	t, seen := &timeTravel{read: read}, s.Version(read.Read.Versions[0])
	for i := range s.Events[:read.ID] {
		switch e := &s.Events[i]; {
		case e.Type == record.WatchOn && e.Kind == record.SpecKind && e.Actor == read.Actor && e.Wait > 0:
			t.list = e
		case e.Type == record.Change && t.deleted == nil && seen != nil:
			if v := s.Version(e.Version); v != nil && v.UID == seen.UID && v.Terminating {
				t.deleted = e
			}
		}
	}
	if t.deleted == nil {
		return nil
	}
	return t
}

func (s *story) tellTravel(t *timeTravel) string {
	how := fmt.Sprintf("its cache was %s behind", t.read.Read.Age)
	if t.list != nil {
		how = fmt.Sprintf("it restarted onto an API server %s behind", t.list.Wait)
	}
	return fmt.Sprintf("%s, and saw the old %s being deleted at %s", how, t.read.Name, s.run.When(t.deleted.At))
}

// lostVolume returns the delete that broke no-lost-volume, and the call that made it.
func (s *story) lostVolume() (breach, call *record.Event) {
	if v := s.violation(record.NoLostVolume); v != nil && !s.IsFleet() {
		if breach = s.Event(v.Event); breach != nil {
			return breach, s.Ancestor(breach, record.Call)
		}
	}
	return nil, nil
}

// isAboutVolumes reports whether claims were deleted under a live cluster, or would have been.
func (s *story) isAboutVolumes() bool {
	breach, _ := s.lostVolume()
	_, travel := s.refusedTravel()
	return breach != nil || travel != nil
}

func (s *story) summarizeVolumes() record.Summary {
	if breach, call := s.lostVolume(); breach != nil {
		summary := record.Summary{Failed: true, Outcome: "deleted " + record.Plural(int(s.metric("lostVolumes")), "volume") + " of a live cluster", Cause: breach.Text}
		if lost := s.metric("lostWrites"); lost > 0 {
			summary.Outcome += fmt.Sprintf(", and lost %s writes", record.Number(lost))
		}
		if call != nil && s.travelOf(call.Pass) != nil {
			summary.Cause = s.tellTravel(s.travelOf(call.Pass)) + "; it deleted that one's claims by name"
		}
		return summary
	}
	refused, t := s.refusedTravel()
	return record.Summary{Outcome: "kept the volumes", Cause: fmt.Sprintf("%s, but its delete of %s was refused: the UID was another's", s.tellTravel(t), refused.Name)}
}

// refusedTravel returns the first delete of a claim that a precondition stopped, in a lane with nothing wrong.
func (s *story) refusedTravel() (*record.Event, *timeTravel) {
	if len(s.Violations) > 0 || s.Database == nil || s.IsFleet() {
		return nil, nil
	}
	refused := first(s.Events, func(e *record.Event) bool {
		return e.Type == record.Reply && e.Verb == "delete" && e.Kind == claimKind && e.Error == "Conflict"
	})
	if refused == nil {
		return nil, nil
	}
	return refused, s.travelOf(refused.Pass)
}

func (s *story) volumeStory() []Explanation {
	if refused, t := s.refusedTravel(); t != nil {
		links := append(s.travelLinks(t), s.link(refused, fmt.Sprintf("Its delete of %s was refused with a Conflict: that name had another UID by then.", refused.Name)))
		return []Explanation{{"Why were the volumes kept?", links}}
	}
	breach, call := s.lostVolume()
	if call == nil || s.travelOf(call.Pass) == nil {
		return []Explanation{{s.question(breach), s.chain(breach)}}
	}
	links := append(s.travelLinks(s.travelOf(call.Pass)), s.link(breach, "With no UID as a precondition, "+breach.Text+"."))
	gone := first(s.Events[breach.ID:], func(e *record.Event) bool {
		return e.Type == record.Change && e.Verb == record.Deleted && e.Kind == claimKind
	})
	if gone == nil {
		links = append(links, Link{At: s.End, Text: "Only pvc-protection holds the claim now. It goes, with its data, as soon as its Pod does."})
	} else {
		links = append(links, s.link(gone, fmt.Sprintf("pvc-protection held %s for as long as its Pod ran. Now the Pod had gone, and the volume went with its data.", gone.Name)))
	}
	return []Explanation{{s.question(breach), links}}
}

func (s *story) travelLinks(t *timeTravel) []Link {
	links := []Link{s.link(t.deleted, fmt.Sprintf("The old %s was deleted.", t.deleted.Name))}
	again := first(s.Events[t.deleted.ID:], func(e *record.Event) bool {
		return e.Type == record.Change && e.Verb == record.Added && e.Kind == record.SpecKind
	})
	if again != nil {
		links = append(links, s.link(again, again.Name+" was created again, with a new UID."))
	}
	if t.list != nil {
		links = append(links, s.link(t.list, fmt.Sprintf("%s filled its cache from an API server %s behind.", t.list.Actor, t.list.Wait)))
	}
	links = append(links, s.link(t.read, fmt.Sprintf("Its cache showed the old %s terminating, so it cleaned up again.", t.read.Name)))
	slices.SortStableFunc(links, func(a, b Link) int { return int(a.Event - b.Event) })
	return links
}
