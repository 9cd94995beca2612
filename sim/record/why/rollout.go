package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

func isUnderWay(st record.Standing) bool { return !strings.HasPrefix(st.Text, "on ") }

// rollout tells of the changes of image, if there were any.
func (s *story) rollout() *episode {
	spells := s.spells("rollout", isUnderWay)
	if spells == nil {
		return nil
	}
	p := worst(spells)
	events := s.within(p)
	unpulled, step := last(events, about(record.Unpulled)), last(events, about(record.Rescaled))
	x := &episode{open: p.open, over: p.To, question: fmt.Sprintf("How did the rollout from %s go?", s.run.Stamp(p.From)), tells: func(e *record.Event) bool {
		return e.At >= p.From && (about(record.Rescaled, record.Overdue)(e) || e == unpulled || hasFailed(e))
	}}
	_, most := s.actuated.Range(p.From, p.To)
	least, _ := s.run.Series(s.Lane, "ready").Range(p.From, p.To)
	bounds := fmt.Sprintf("with at most %s and at least %s ready", record.Plural(int(most), "Pod"), record.Number(least))
	if least == 0 {
		bounds = fmt.Sprintf("with at most %s and at worst none ready", record.Plural(int(most), "Pod"))
	}
	var bad string
	if unpulled != nil {
		bad = strings.TrimPrefix(unpulled.Text, "cannot pull ") + " could not be pulled"
	}
	switch {
	case p.open && step == nil:
		x.Failed, x.Outcome = true, "stuck with "+p.text
		x.Cause = cmp.Or(s.hindrance(p), "nothing replaces a Pod for having an old image")
	case p.open:
		x.Failed, x.Outcome, x.Cause = true, "has "+strings.TrimPrefix(p.text, "overdue: "), cmp.Or(s.hindrance(p), "it waits for new Pods to be ready before it takes old ones away")
		if unpulled != nil {
			x.Outcome, x.Cause = fmt.Sprintf("stalled at %s, %s", s.run.When(step.At), bounds), bad+", so no new Pod became ready to earn the next step"
		}
	case unpulled != nil:
		x.Outcome, x.Cause = fmt.Sprintf("stalled for %s, %s", p.To-p.From, bounds), bad+", until the image was changed again"
	case len(spells) > 1:
		x.Outcome, x.Cause = fmt.Sprintf("rolled out %s, the slowest in %s, %s", times(len(spells)), p.To-p.From, bounds), s.hindrance(p)
	default:
		x.Outcome, x.Cause = fmt.Sprintf("rolled out in %s, %s", p.To-p.From, bounds), s.hindrance(p)
	}
	if good := slices.IndexFunc(spells, func(q spell) bool { return q != p }); good >= 0 && unpulled != nil && len(spells) == 2 {
		x.Cause += fmt.Sprintf("; the other rollout took %s", spells[good].To-spells[good].From)
	}
	return x
}
