package upgrade

import (
	"cmp"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// The kinds and signals that version 1 knew by name.
const (
	clusterKind = "PostgresCluster"
	podKind     = "Pod"
	desired     = "desired"
	replicas    = "replicas"
)

type oldLoop struct {
	CPUTarget, MaxSize float64
	Limits             []float64
}

var hints = map[string]record.Signal{
	replicas:          {Charted: true},
	"ready":           {Label: "Pods", Phrase: "ready", Fleet: 2},
	"serving":         {TakenFrom: replicas, Charted: true},
	"queueDepth":      {Label: "queue", Phrase: "due", Fleet: 5},
	"writable":        {Label: "clients", Phrase: "can write", Fleet: 3},
	"diskUsed":        {Ceiling: "diskSize"},
	"cacheLag":        {CacheAge: true},
	"acting":          {Roster: true},
	"traffic":         {Smooth: true, Charted: true, Dial: 1},
	"needed":          {Demand: true, Dial: 2},
	"utilization":     {Label: "CPU", Control: desired, Smooth: true, Charted: true, Dial: 3, Fleet: 4},
	"seenUtilization": {Smooth: true, Charted: true},
	"latency":         {Smooth: true, Charted: true},
	"overloaded":      {Label: "CPU", Trouble: "overloaded"},
	"unconverged":     {Label: "clusters", Phrase: "off spec", Fleet: 1},
	"apiRate":         {Label: "API", Phrase: "calls a second", Fleet: 6},
	"cachedObjects":   {Label: "cached", Phrase: "objects", Fleet: 7},
	"target":          {Smooth: true, Dial: 1},
	"output":          {Control: "control", Smooth: true, Charted: true, Dial: 2},
	"control":         {Smooth: true, Charted: true, Dial: 3},
	"seenOutput":      {Smooth: true, Charted: true},
}

var captions = map[string]string{"timeOverloaded": "overloaded", "replicaHours": "replica-hours", "rescales": "rescale"}

func addHints(r *record.Recording) {
	for i, s := range r.Signals {
		hinted := hints[s.Name]
		if r.Trial != nil {
			hinted = record.Signal{Charted: true, CacheAge: hinted.CacheAge}
		}
		hinted.Name, hinted.Unit, hinted.Doc, hinted.Setpoint, hinted.Belief = s.Name, s.Unit, s.Doc, s.Setpoint, s.Belief
		r.Signals[i] = hinted
	}
	for i := range r.Metrics {
		m := &r.Metrics[i]
		m.Caption, m.Reconciles = captions[m.Name], m.Name == "reconciles"
	}
}

// describeLoop derives the signals that the loop controls and reads from version
// 1's text description.
func (l lane) describeLoop() {
	loop, old := &l.Loop, l.old.Loop
	switch {
	case l.run.Trial != nil:
		loop.Foreign = true
		for _, s := range l.run.Signals {
			if s.Belief != "" {
				loop.Measures = append(loop.Measures, s.Name)
			}
		}
		return
	case l.has("output"):
		loop.Output, loop.Setpoint, loop.Transfer = "output", "target", fraction(loop.Plant)
		for _, limit := range old.Limits {
			loop.Guides = append(loop.Guides, record.Guide{Signal: "control", Value: limit, Label: "limit"})
		}
	case old.CPUTarget > 0:
		loop.Output = "utilization"
		loop.Guides = []record.Guide{{Signal: loop.Output, Value: old.CPUTarget, Label: "target", Aim: true}}
		loop.Inner = &record.InnerLoop{
			Setpoint: desired, Output: replicas, Effective: "serving",
			Outer: "autoscaler", Acts: "creates and deletes Pods", Sensor: "the Pods that exist", Stage: "kubelet", StageActs: "starts them",
		}
	case loop.Actuator == "call the cloud" && l.has("outOfSync"):
		loop.Output, loop.Spec = "outOfSync", clusterKind
		return
	case l.has("primaries"):
		loop.Output, loop.Setpoint, loop.Spec, loop.Hears = replicas, desired, clusterKind, "failures and crossings"
		if old.MaxSize > 0 {
			loop.Guides = []record.Guide{{Signal: "diskSize", Value: old.MaxSize, Label: "maxSize"}}
		}
		if loop.EdgeTriggered {
			return
		}
	default:
		loop.Output, loop.Setpoint, loop.Spec, loop.Hears = replicas, desired, clusterKind, "changes of Pods"
	}
	if cmp.Or(loop.Sensor, loop.Spec) != "" {
		loop.Measures = []string{loop.Output}
	}
}

// fraction reads a transfer function: "1 / (20s + 1)".
func fraction(text string) *record.Fraction {
	above, below, _ := strings.Cut(strings.ReplaceAll(text, " - ", " − "), " / ")
	if below == "1" {
		below = ""
	}
	return &record.Fraction{Numerator: strings.Trim(above, "()"), Denominator: strings.Trim(below, "()")}
}
