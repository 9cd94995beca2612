package trial

import (
	"slices"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/process"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Masking is done after a trial has ended, since a value may be copied before any Secret holds it. It skips
// simtest's own sentences, because a mask in a known sentence would reveal the word that it hides.

// maskInvariants hides the values of Secrets in what the user's invariants returned.
func (t *Trial) maskInvariants(v *Verdict) {
	for i := range v.Violations {
		broken := &v.Violations[i]
		if !slices.ContainsFunc(slices.Concat(t.Always, t.Finally), func(inv Invariant) bool { return inv.Name == broken.Invariant }) {
			continue
		}
		broken.Detail = v.Server.Mask.Text(broken.Detail)
		if violate := v.Event(broken.Event); violate != nil {
			violate.Text = broken.Detail
		}
	}
}

// maskRecording hides the values of Secrets in the recorded objects, and in the text that came from the user's
// code.
func maskRecording(r *record.Recording, server *apiserver.Server) {
	l := &r.Lanes[0]
	for i := range l.Versions {
		server.ScanForSecrets(stored(&l.Versions[i]))
	}
	if server.Mask.Empty() {
		return
	}
	reworded := maskVersions(l.Versions, server)
	for i := range l.Events {
		e := &l.Events[i]
		switch change, isReworded := reworded[e.Version]; {
		case isReworded && e.Text == change.from:
			e.Text = change.to
		case e.Kind == process.Programs.Name: // a request's path or a command, and its answer
			e.Text, e.Error = server.Mask.Text(e.Text), server.Mask.Text(e.Error)
		case e.Type == record.Done:
			e.Error = server.Mask.Text(e.Error)
		case e.Type == record.Remark, e.Type == record.Action && e.Name == stepAction, e.Type == record.Plant && e.Kind != "":
			e.Text = server.Mask.Text(e.Text)
		}
	}
	for i := range r.Timeline {
		if entry := &r.Timeline[i]; entry.Action == stepAction {
			entry.What = server.Mask.Text(entry.What)
		}
	}
}

func stored(v *record.Version) *kube.Object { return v.Object.Source.(*kube.Object) }

type rewording struct{ from, to string }

// maskVersions returns the descriptions of changes that it has rewritten, by resourceVersion. It builds them again
// from the masked objects, because a description truncates a long value, and a mask would not match the fragment.
func maskVersions(versions []record.Version, server *apiserver.Server) map[int64]rewording {
	type pair struct{ plain, masked *kube.Object }
	latest, reworded := map[int64]pair{}, map[int64]rewording{}
	for i := range versions {
		v := &versions[i]
		o := stored(v)
		before, masked := latest[v.UID], server.Masked(o)
		latest[v.UID], v.Object.Source = pair{o, masked}, masked
		if before.plain != nil && v.Change == o.Kind.Describe(before.plain, o) {
			change := rewording{v.Change, o.Kind.Describe(before.masked, masked)}
			v.Change, reworded[v.ResourceVersion] = change.to, change
		}
	}
	return reworded
}
