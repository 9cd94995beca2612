package decl

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/sim"
)

// Delay is a duration, or a distribution of them: {min, max} is uniform and
// {median, p99} is log-normal.
func Delay(p *sim.Delay) Type {
	t := timeSpan(0, func(d time.Duration) { *p = sim.Fixed(d) })
	t.Name = "delay"
	t.Forms = [][]string{{"min", "max"}, {"median", "p99"}}
	t.Fields = func() []Field {
		*p = sim.Delay{}
		return []Field{
			Option("min", Duration(&p.Min), "", "The shortest of a uniform delay."),
			Option("max", Duration(&p.Max), "", "The longest of a uniform delay."),
			Option("median", Period(&p.Median), "", "The median of a log-normal delay."),
			Option("p99", Period(&p.P99), "", "The 99th percentile of a log-normal delay."),
		}
	}
	return t.Checked(func() *Problem {
		switch {
		case p.Max < p.Min:
			return &Problem{Key: "max", What: "max is below min", Hint: "swap them"}
		case p.P99 < p.Median:
			return &Problem{Key: "p99", What: "p99 is below the median", Hint: "make it at least " + FormatDuration(p.Median)}
		}
		return nil
	})
}

// FormatDelay writes a delay for a reader: "5ms", "1s to 3s", "about 2s".
func FormatDelay(d sim.Delay) string {
	switch {
	case d.Median > 0:
		return "about " + FormatDuration(d.Median)
	case d.Max > d.Min:
		return fmt.Sprintf("%s to %s", FormatDuration(d.Min), FormatDuration(d.Max))
	default:
		return FormatDuration(d.Min)
	}
}
