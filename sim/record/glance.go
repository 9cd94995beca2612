package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/decl"
)

// The signals of a fleet that viewers know by name.
const (
	Unconverged   = "unconverged"
	QueueDepth    = "queueDepth"
	APIRate       = "apiRate"
	CachedObjects = "cachedObjects"
)

// IsFleet reports whether some lane is of several clusters together, so that all are shown in sum.
func (r *Recording) IsFleet() bool {
	return slices.ContainsFunc(r.Lanes, func(l Lane) bool { return l.IsFleet() }) && r.SignalIndex(Unconverged) >= 0
}

// Glance sums up a fleet at a time, from the values that its signals have then. The
// topics are the same at any time, and in every lane.
func (r *Recording) Glance(l *Lane, at Time, value func(Series) float64) []Standing {
	of := func(signal string) float64 { return value(r.Series(l, signal)) }
	fleet := cmp.Or(l.Fleet, &Fleet{Clusters: 1})
	off, want, have, ready := of(Unconverged), of("desired"), of("replicas"), of("ready")
	clusters := Standing{Topic: "clusters", Text: fmt.Sprintf("%d on spec", fleet.Clusters)}
	if off > 0 {
		clusters.Text, clusters.Bad = fmt.Sprintf("%s of %d off spec", Number(off), fleet.Clusters), true
	}
	pods := Standing{Topic: "Pods", Text: fmt.Sprintf("%s of %s ready", Number(ready), Number(want)), Bad: have != want || ready != want}
	if have != ready {
		pods.Text += ", " + Number(have) + " exist"
	}
	rows := []Standing{clusters, pods}
	if r.SignalIndex("writable") >= 0 {
		rows = append(rows, Standing{Topic: "clients", Text: Value(100*of("writable")).Format(decl.Percent) + " can write", Bad: of("writable") < 1})
	}
	if r.IsLoaded() {
		rows = append(rows, Standing{Topic: "CPU", Text: Value(of("utilization")).Format(decl.Percent) + ", " + Number(of(Needed)) + " Pods needed", Bad: of(Overloaded) > 0})
	}
	return append(rows,
		Standing{Topic: "queue", Text: Plural(int(of(QueueDepth)), "key") + " due"},
		Standing{Topic: "API", Text: Number(of(APIRate)) + " calls a second"},
		Standing{Topic: "cached", Text: Plural(int(of(CachedObjects)), "object")},
		fleet.Slowest.standing(at))
}

func (s *Straggler) standing(at Time) Standing {
	switch {
	case s == nil || at < s.From:
		return Standing{Topic: "slowest", Text: "none yet"}
	case at >= s.To:
		return Standing{Topic: "slowest", Text: s.Cluster + " took " + (s.To - s.From).String()}
	case at < s.Answered:
		return Standing{Topic: "slowest", Text: s.Cluster + " awaits a write", Bad: true}
	default:
		return Standing{Topic: "slowest", Text: s.Cluster + " is on its way", Bad: true}
	}
}

// FleetSteps returns, in order, the instants that tell a fleet's story: where its
// signals have moved by a tenth of their range, or have come to zero or left it.
func (r *Recording) FleetSteps(l *Lane) []Time {
	const most = 100 // for each signal
	var steps []Time
	for _, name := range []string{Unconverged, "replicas", QueueDepth, APIRate} {
		series := r.Series(l, name)
		if len(series) == 0 {
			continue
		}
		least, greatest := series.Range(0, l.End)
		last, own := series.At(0), []Time{}
		for i, p := range series {
			lasts := i+1 == len(series) || series[i+1].At > p.At
			if moved := max(p.Value-last, last-p.Value); lasts && moved > 0 && (moved >= (greatest-least)/10 || p.Value == 0 || last == 0 || i+1 == len(series)) {
				own, last = append(own, p.At), p.Value
			}
		}
		for i := range min(len(own), most) {
			steps = append(steps, own[i*len(own)/min(len(own), most)])
		}
	}
	if l.Fleet != nil && l.Fleet.Slowest != nil {
		s := l.Fleet.Slowest
		steps = append(steps, s.From, s.Answered, s.To)
	}
	steps = slices.DeleteFunc(steps, func(t Time) bool { return t <= 0 || t > l.End })
	slices.Sort(steps)
	return slices.Compact(steps)
}
