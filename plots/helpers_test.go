package plots

import (
	"bytes"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// awkward are the runs that a layout is most likely to get wrong.
var awkward = map[string]string{
	"calm":  `{duration: 1m, controllers: [level, cached]}`,
	"plain": `{duration: 200s, controllers: [level, cached], timeline: [{at: 20s, note: It begins.}]}`,
	"none":  `{duration: 1ms, cluster: {replicas: 0}, controllers: [open-loop]}`,
	"month": `{duration: 30d, controllers: [level, edge], timeline: [{at: 1h, every: 1d, set: {replicas: 5}},
	  {at: 12h, every: 1d, set: {replicas: 2}}, {at: 5d, every: 7h, deletePod: random}, {at: 9d, dropEvents: {for: 1d}}]}`,
	"chores":  `{duration: 30d, cluster: {replicas: 3}, controllers: [edge, level], timeline: [{at: 5h, every: 17h, deletePod: random}]}`,
	"unheard": `{duration: 1m, cluster: {replicas: 2}, controllers: [edge], timeline: [{at: 9s, dropEvents: {}}, {at: 9s, set: {replicas: 0}}]}`,
	"eventful": `{duration: 1m, controllers: [level], timeline: [{at: 5s, deletePod: {}}, {at: 10s, deletePod: {}}, {at: 15s, deletePod: {}},
	  {at: 20s, deletePod: {}}, {at: 30s, set: {replicas: 2}}, {at: 30s, apiOutage: {for: 5s}}]}`,
	"crowd":    `{duration: 1m, controllers: [edge, watchdog], timeline: [{at: 1s, set: {replicas: 300}}, {at: 59s, set: {replicas: 1}, note: at the edge}]}`,
	"stopped":  `{duration: 1m, eventLimit: 2000, controllers: [{type: cached, requeueAfter: 1ms}, level], timeline: [{at: 9s, set: {replicas: 2}}]}`,
	"negative": `{duration: 2m, plant: {linear: {num: [1], den: [10, 1], delay: 1s}}, controllers: [{type: pid, kp: 3, ki: 0.5}], timeline: [{at: 5s, set: {target: -0.04}}]}`,
	"runaway": `{duration: 2m, plant: {linear: {num: [1], den: [1, -1]}}, timeline: [{at: 5s, set: {target: 1}}],
	  controllers: [{name: weak, type: pid, kp: 0.5, period: 50ms}, {name: strong, type: pid, kp: 3, ki: 1, period: 50ms}]}`,
	"gain": `{duration: 30s, plant: {linear: {num: [2], den: [1]}}, controllers: [{type: pid, ki: 0.2}, open-loop], timeline: [{at: 2s, set: {target: 2500}}]}`,
	"idle": `{duration: 1m, plant: {linear: {num: [1], den: [20, 1]}}, controllers: [{type: pid, kp: 1}]}`,
	"hiss": `{duration: 1m, plant: {linear: {num: [1], den: [2, 1], limits: {min: -2, max: 2}}}, sensors: {output: {noise: 0.05}},
	  controllers: [{type: pid, kp: 2, ki: 1, period: 10ms}], timeline: [{at: 2s, set: {target: 1}}, {at: 20s, crashController: {for: 5s}}, {at: 30s, set: {target: -1}}]}`,
	"gains": `{duration: 3m, plant: {linear: {num: [1], den: [20, 1], delay: 4s}}, timeline: [{at: 5s, set: {target: 1}}], controllers: [
	  {name: a, type: pid, kp: 0.5}, {name: b, type: pid, kp: 1, ki: 0.1}, {name: c, type: pid, kp: 2, ki: 0.1}, {name: d, type: pid, kp: 3, ki: 0.1},
	  {name: e, type: pid, kp: 4, ki: 0.1}, {name: f, type: pid, kp: 6, ki: 0.1}, {name: g, type: pid, kp: 8, ki: 0.1}, {name: h, type: pid, kp: 40}]}`,
	"surge": `{duration: 12m, cluster: {replicas: 4}, plant: {podStart: 20s}, traffic: {rate: 200/s, capacity: 100/s},
	  controllers: [{name: late, type: hpa, target: 50%, override: {sensors: {cpu: {delay: 30s}}}}, {name: fixed, type: level}],
	  timeline: [{at: 1m, changeTraffic: 600/s}, {at: 8m, crashController: {for: 20s}}, {at: 9m, failCalls: {count: 2}}, {at: 10m, deletePod: random}]}`,
	"tides": `{duration: 2h, cluster: {replicas: 4}, traffic: {rate: 200/s, capacity: 100/s}, controllers: [{type: hpa, target: 50%}], timeline: [{at: 0s, waveTraffic: {peak: 900/s, period: 1h}}]}`,
	"bounded": `{duration: 1m, controllers: [level], timeline: [{at: 9s, set: {replicas: 5}}],
	  invariants: [{signal: replicas, atMost: 4}, {name: far, signal: replicas, atMost: 100}, {signal: ready, atMost: 2}]}`,
	"unscaled": `{duration: 5m, cluster: {replicas: 3}, traffic: {rate: 250/s, capacity: 100/s}, controllers: [level, edge], timeline: [{at: 1m, deletePod: random}]}`,
	"eight": `
title: "Très long titre, Ελληνικά και Кириллица: ` + strings.Repeat("it goes on and on, ", 12) + `"
duration: 2m
api: {watchDelay: {Pod: 2s}}
sensors: {ready: {period: 5s, delay: 5s}}
alongside: []
controllers: [open-loop, watchdog, edge, level, cached, {type: cached, name: a-very-long-lane-name-with-expectations-1, guard: expectations},
  {type: cached, name: WWWWWWWWWWWWWWWWWWWW, guard: names, alongside: [level, edge]}, {type: level, name: ready, counts: ready}]
timeline:
- {at: 10s, set: {replicas: 4}, note: "` + strings.Repeat("A long note. ", 20) + `"}
- {at: 50s, deletePod: random}
- {at: 50s, failCalls: {verb: create, count: 9}}
- {at: 60s, dropEvents: {for: 10s}}
- {at: 61s, set: {replicas: 2}}
- {at: 70s, failNode: {for: 20s}}
- {at: 80s, crashController: {for: 5s}}
- {at: 90s, slowCalls: {latency: 3s, for: 9s}}
- {at: 119s, killPostgres: {for: 1m}, note: and one at the right edge}`,
}

// recording runs a lesson without its own figure, or one of the awkward scenarios, or returns the incident.
func recording(t testing.TB, name string, only ...string) *record.Recording {
	t.Helper()
	r := *withOwnFigure(t, name, only...)
	r.Figure = record.Figure{}
	return &r
}

// withOwnFigure is like recording, but keeps a lesson's own figure.
func withOwnFigure(t testing.TB, name string, only ...string) *record.Recording {
	t.Helper()
	if name == "incident" {
		return incidentRun(t)
	}
	_, data, ok := scenarios.Lesson(name)
	if !ok {
		data = []byte(strings.ReplaceAll(awkward[name], "\t", " "))
	}
	s, err := spec.Parse(name+".yaml", data, spec.Options{Only: only})
	if err != nil {
		t.Fatal(err)
	}
	return lab.Run(s, record.Brief)
}

func with(change func(*Options)) Options {
	o := Defaults()
	change(&o)
	return o
}

func ofKind(kind Kind) Options { return with(func(o *Options) { o.Kind = kind }) }

// kindsOf returns the kinds that a run can be drawn as.
func kindsOf(r *record.Recording) []Kind {
	if r.Lanes[0].Loop.Transfer != nil {
		return []Kind{Response, Loop, Compare, Cluster}
	}
	return Kinds
}

func views(t testing.TB, r *record.Recording, o Options) []scene.View {
	t.Helper()
	o, err := o.resolve(r)
	if err != nil {
		t.Fatal(err)
	}
	views, err := frames(r, o)
	if err != nil {
		t.Fatal(err)
	}
	return views
}

// named returns the marks of a view that have a name.
func named(v scene.View, name string) []scene.Mark {
	var marks []scene.Mark
	for _, m := range v.Visible() {
		if m.Name == name {
			marks = append(marks, m)
		}
	}
	return marks
}

// words returns the texts among some marks, with | between them.
func words(marks []scene.Mark) string {
	var texts []string
	for _, m := range marks {
		if m.Text != "" {
			texts = append(texts, m.Text)
		}
	}
	return strings.Join(texts, "|")
}

func render(t testing.TB, o Options, runs ...*record.Recording) []byte {
	t.Helper()
	files, err := Draw(runs, o)
	var b bytes.Buffer
	if err == nil {
		err = files[len(files)-1](&b)
	}
	if err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}
