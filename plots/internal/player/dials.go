package player

import (
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/digest"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// This file is about the cards of a loop that answers "how much". Its signals
// never hold still, so they are sampled, and the cursor rests only on the samples.

// mostSamples is how many round instants are sampled, besides the steps.
const mostSamples = 480

// dial is one reading on such a card, in words.
type dial struct {
	Value string `json:"value"`
	Aside string `json:"aside,omitempty"`
	Tone  tone   `json:"tone,omitempty"`
}

// dialNames returns the names of a run's dials, or nil if its cards have none.
func dialNames(r *record.Recording) []string {
	switch {
	case r.IsLinear():
		return []string{record.Target, record.Output, record.Control}
	case signal.IsAboutScaling(r):
		return []string{record.Needed, signal.Replicas, "CPU"}
	default:
		return nil
	}
}

// digestRows returns at most limit of the things worth telling, and how many that leaves out.
func digestRows(r *record.Recording, l *record.Lane, o Options, limit int) (list []row, omitted int) {
	tell := digest.Scaling
	if r.IsLinear() {
		tell = digest.Regulation
	}
	for _, item := range tell(r, l) {
		if item.At < o.From || item.At > o.To || item.Repeats > 0 {
			continue
		}
		w := row{At: item.At, Text: item.Text, turning: item.Turning}
		if item.Amiss {
			w.Tone = amiss
		}
		if item.Events != nil && toneOf(item.Events[0]) == scripted {
			w.Tone = scripted
		} else if item.Events != nil && item.Events[0].Actor != l.Name && item.Events[0].Type != record.Breach {
			w.Actor = item.Events[0].Actor
		}
		list = append(list, w)
	}
	kept := choose(list, limit, func(w row) int { return rankFirst(w.Tone != "") + rankFirst(w.Tone != "" || w.turning) })
	return kept, len(list) - len(kept)
}

// sample gives each lane its card at each step, and at round times in between.
func (s *show) sample(r *record.Recording, o Options) {
	s.Samples = slices.Concat(s.Steps, r.Ticks(o.From, o.To, min(mostSamples, share(maxFrames/2, r))))
	slices.Sort(s.Samples)
	s.Samples = slices.Compact(s.Samples)
	for i := range s.Lanes {
		s.Lanes[i].Frames = sampledFrames(r, &r.Lanes[i], s.Samples)
	}
}

func sampledFrames(r *record.Recording, l *record.Lane, times []record.Time) []frame {
	var all []frame
	var decision *record.Event
	play, next, saturations := replay.New(l), 0, signal.Saturations(r, l)
	for _, at := range times {
		t := min(at, l.End)
		for ; next < len(l.Events) && l.Events[next].At <= t; next++ {
			if e := &l.Events[next]; e.Type == record.Decide && e.Actor == l.Name {
				decision = e
			}
		}
		state := play.Seek(replay.After(t))
		f := frame{At: at, Down: state.Down != nil}
		if decision != nil && t-decision.At <= 2*l.Loop.Period { // an older one is not the latest, but the last that was recorded
			f.Decision = decision.Text
		}
		if r.IsLinear() {
			f.Dials = linearDials(r, l, t, saturations)
		} else {
			f.Dials, f.Pods = scalingDials(r, l, t), podsOf(&state)
			if f.Unrecorded = isFull(r.Series(l, signal.Replicas), l) && next == len(l.Events); f.Unrecorded {
				f.Pods = nil
			}
		}
		if len(all) == 0 || !all[len(all)-1].carriesOn(f) {
			all = append(all, f)
		}
	}
	return all
}

func linearDials(r *record.Recording, l *record.Lane, t record.Time, saturations []signal.Saturation) []dial {
	at := func(name string) float64 { return r.Series(l, name).At(t) }
	target, output, seen := at(record.Target), at(record.Output), at(signal.Belief(r, record.Output))
	if math.Abs(output) >= record.Diverged {
		return []dial{{Value: reading(target, target)}, {"off scale", "diverged", amiss}, {Value: "off scale"}}
	}
	dials := []dial{{Value: reading(target, target)}, {Value: reading(output, target)}, {Value: reading(at(record.Control), target)}}
	if l.Loop.Sensor != "" && math.Abs(seen-output) >= analysis.SettlingBand*analysis.Scale(0, target) {
		dials[1].Aside = "measured " + reading(seen, target)
	}
	if slices.ContainsFunc(saturations, func(s signal.Saturation) bool { return s.From <= t && (t < s.To || s.To == l.End) }) {
		dials[2].Aside, dials[2].Tone = "at its limit", amiss
	}
	return dials
}

// reading writes a value in few characters. What is left of a settled error, beside the target, is nothing.
func reading(v, target float64) string {
	switch size := math.Abs(v); {
	case size < analysis.Scale(0, target)/1000:
		return "0"
	case size >= 1e6:
		return fmt.Sprintf("%.1e", v)
	default:
		return record.Number(v)
	}
}

func scalingDials(r *record.Recording, l *record.Lane, t record.Time) []dial {
	at := func(name string) float64 { return r.Series(l, name).At(t) }
	percent := func(name string) string { return record.Number(math.Round(at(name))) + "%" }
	dials := []dial{
		{Value: record.Number(at(record.Needed)), Aside: "for " + record.Value(at("traffic")).Format(r.Unit("traffic"))},
		{Value: record.Number(at(signal.Replicas))}, {Value: percent(signal.Utilization)},
	}
	if desired := at("desired"); desired != at(signal.Replicas) {
		dials[1].Aside = "of " + record.Number(desired) + " desired"
	}
	if seen := percent(signal.Belief(r, signal.Utilization)); l.Loop.CPUTarget > 0 && seen != dials[2].Value {
		dials[2].Aside = "measured " + seen
	}
	if at(record.Overloaded) > 0 {
		dials[2].Aside, dials[2].Tone = "overloaded", amiss
	}
	return dials
}
