package tui

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// markLoad marks the changes in what the load needs, in what serves it, and in
// whether that is too little.
func (k *track) markLoad(r *record.Recording) {
	const burst = record.Time(time.Second) // Pods that were ordered together come within this
	each := func(signal string, text func(now float64) string) {
		series := r.Series(k.Lane, signal)
		for i, p := range series {
			if i > 0 && p.At > 0 && (i+1 == len(series) || series[i+1].At-p.At >= pick(signal == "serving", burst, 1)) {
				k.mark(p.At, text(p.Value))
			}
		}
	}
	each(record.Needed, func(now float64) string { return "the traffic now needs " + record.Plural(int(now), "Pod") })
	each("serving", func(now float64) string {
		return record.Plural(int(now), "Pod") + pick(now == 1, " now serves", " now serve")
	})
	each(record.Overloaded, func(now float64) string { return pick(now > 0, "the Pods are overloaded", "the overload ends") })
}

// markDecisions marks the end of each pass that changes the spec, or that fails
// or is held back for another reason than the last.
func (k *track) markDecisions(r *record.Recording) {
	desired, decider := r.Series(k.Lane, "desired"), k.Seek(replay.Cursor{}).Decider
	var decision *record.Event
	var before string
	for i := range k.Events {
		switch e := &k.Events[i]; {
		case e.Actor != decider:
		case e.Type == record.Decide:
			decision = e
		case e.Type == record.Done:
			var news string
			switch {
			case e.Error != "":
				news = "the autoscaler fails: " + e.Error
			case decision == nil:
			case desired.At(decision.At-1) != desired.At(e.At):
				k.mark(e.At, fmt.Sprintf("the spec goes from %s to %s", record.Number(desired.At(decision.At-1)), record.Number(desired.At(e.At))))
			case decision.Reason != record.Tolerated && restraints[decision.Reason] != nil: // an autoscaler at rest is within its tolerance
				news = "the autoscaler is held back by " + restraints[decision.Reason][0]
			}
			if news != "" && news != before {
				k.mark(e.At, news)
			}
			before, decision = news, nil
		}
	}
}
