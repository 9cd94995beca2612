package classic

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

func (f *FeedForward) declare() decl.Type {
	entry := func(s *scheduled) decl.Type {
		return decl.Mapping(func() []decl.Field {
			return []decl.Field{
				decl.Required("at", decl.Duration(&s.at), "When the entry takes effect, from the start of the run or of the cycle."),
				decl.Required("add", decl.Number(&s.add, -api.MaxLevel, api.MaxLevel), "What is added to the control until the next entry. On Pods, it is a number of Pods."),
			}
		})
	}
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("gain", decl.Number(&f.gain, -api.MaxLevel, api.MaxLevel), "0",
				"How much of the measured disturbance is cancelled at once: 1 is all of it. On a linear plant that is what disturb adds. On Pods it is the request rate, as the Pods that it needs at the target."),
			decl.Option("schedule", decl.List(&f.schedule, entry), "", "Control to add at known times."),
			decl.Option("every", decl.DurationOrOff(&f.every), "off", "The schedule repeats with this period, such as 24h."),
		}
	}).Checked(f.check)
}

func (f *FeedForward) check() *decl.Problem {
	slices.SortStableFunc(f.schedule, func(a, b scheduled) int { return cmp.Compare(a.at, b.at) })
	switch {
	case f.every == 0:
		return nil
	case f.schedule == nil:
		return &decl.Problem{Key: "every", What: "there is no schedule to repeat", Hint: "add one, such as schedule: [{at: 8h, add: 5}, {at: 18h, add: 0}]"}
	case f.schedule[len(f.schedule)-1].at >= f.every:
		return &decl.Problem{Key: "schedule", What: "an entry is past the end of the cycle, so it would never take effect", Hint: "keep each at under " + decl.FormatDuration(f.every)}
	}
	return nil
}
