package why

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// aFight is how many reverts make one.
const aFight = 3

// syncing tells how the cluster and Git parted, and what came of it.
func (s *story) syncing() *episode {
	spells := s.spells("git", isBad)
	if spells == nil {
		return nil
	}
	isSync := about(record.Applied, record.Healed)
	var syncer string
	if fetch := first(s.Events, func(e *record.Event) bool { return e.Type == record.Call && e.Kind == record.GitKind }); fetch != nil {
		syncer = fetch.Actor
	}
	isEdit := func(e *record.Event) bool {
		pass := s.passOf(e)
		return isSpecChange(e, record.SpecKind) && (pass == nil || first(s.steps(pass), func(step *record.Event) bool { return step.Pass == pass.ID && isSync(step) }) == nil)
	}
	p, reverts := worst(spells), int(s.metric("reverts"))
	x := &episode{open: p.open, question: "How did the cluster and Git part, and what came of it?", tells: func(e *record.Event) bool {
		return about(record.Applied, record.Healed, record.Left, record.Committed, record.Restarted)(e) || e.Actor == syncer && (about(record.Deferred)(e) || hasFailed(e)) ||
			e.Actor != record.User && isEdit(e) || s.isReplacement(e)
	}}
	sync := last(s.Events, isSync)
	var edit *record.Event
	if sync != nil {
		edit = last(s.Events[:sync.ID], isEdit)
	}
	switch {
	case reverts >= aFight && edit != nil && edit.Actor != record.User && sync.Reason == record.Healed:
		x.Failed, x.Outcome = true, fmt.Sprintf("undid %s's edits %s", edit.Actor, times(reverts))
		x.Cause = fmt.Sprintf("Git and %s own the same key, and each takes the other's write for drift", edit.Actor)
	case p.open:
		x.Failed, x.Outcome, x.Cause = true, fmt.Sprintf("out of sync since %s: %s", s.run.When(p.From), p.text), s.whyApart(p, syncer)
	case reverts > 0 && edit != nil && sync.Reason == record.Applied && sync.At-edit.At > record.Late && undoes(sync, edit):
		x.Outcome = fmt.Sprintf("undid %s edit of %s after %s", whose(edit.Actor), s.run.When(edit.At), sync.At-edit.At)
		x.Cause = "a new commit was synced, and a sync applies the whole manifest"
	case reverts > 0 && last(s.Events, about(record.Healed)) != nil:
		heal := last(s.Events, about(record.Healed))
		if edit = last(s.Events[:heal.ID], isEdit); edit == nil {
			return nil
		}
		x.Outcome, x.Cause = fmt.Sprintf("undid %s edit of %s after %s", whose(edit.Actor), s.run.When(edit.At), heal.At-edit.At), "it watches the cluster, and self-heals"
		if reverts > 1 {
			x.Outcome = fmt.Sprintf("undid %d edits, the last after %s", reverts, heal.At-edit.At)
		}
	default:
		x.Outcome = fmt.Sprintf("back in sync after %s", p.To-p.From)
		if commit := first(s.within(p), about(record.Committed)); commit != nil && last(s.within(p), about(record.Applied)) != nil {
			x.Outcome, x.Cause = fmt.Sprintf("synced a commit after %s", p.To-commit.At), cmp.Or(s.hindrance(p), "it learns of a commit only when it next fetches")
			if edit != nil && reverts == 0 {
				x.Outcome += fmt.Sprintf(", and left %s edits alone", whose(edit.Actor))
			}
		}
	}
	if overloaded := s.metric("timeOverloaded"); overloaded > 0 && reverts > 0 {
		x.Outcome += fmt.Sprintf(", and the Pods were overloaded for %s", s.summed(overloaded))
	}
	return x
}

// undoes reports whether a sync wrote the key that an edit had.
func undoes(sync, edit *record.Event) bool {
	key, _, _ := strings.Cut(edit.Text, " ")
	return strings.Contains(sync.Text, " "+key+" ")
}

func (s *story) whyApart(p spell, syncer string) string {
	events := s.within(p)
	said := last(events, func(e *record.Event) bool { return e.Actor == syncer && e.Type == record.Remark })
	switch commit := last(events, about(record.Committed)); {
	case s.hindrance(p) != "":
		return s.hindrance(p)
	case syncer == "" && s.metric("syncs") > 0: // a large fleet's recording lacks the calls
		return fmt.Sprintf("of its %s, %s undid an edit", record.Plural(int(s.metric("syncs")), "sync"), record.Number(s.metric("reverts")))
	case syncer == "":
		return "nothing in this lane syncs from Git"
	case commit != nil && (said == nil || said.ID < commit.ID):
		return syncer + " has yet to fetch the commit of " + s.run.When(commit.At)
	case said != nil:
		return syncer + " " + said.Text
	default:
		return ""
	}
}

// isReplacement reports whether an event creates a Pod in answer to a user's deleting one.
func (s *story) isReplacement(e *record.Event) bool {
	if e.Type != record.Change || e.Kind != record.PodKind || e.Verb != record.Added {
		return false
	}
	cause := s.Ancestor(s.Event(e.Cause), record.Change)
	return cause != nil && cause.Kind == record.PodKind && cause.Actor == record.User
}

func whose(actor string) string {
	if actor == record.User {
		return "the user's"
	}
	return actor + "'s"
}
