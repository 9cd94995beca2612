package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/experiment"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// MaxRequestBytes leaves room for the largest scenario, quoted as a JSON string.
const MaxRequestBytes = 3 * spec.MaxBytes

// Engine answers requests. It is safe for concurrent use, and answers one at a time, so that the memory in use is
// that of one run.
type Engine struct {
	turn chan struct{}
	// The last scenario that was read, and the last run of it.
	source Source
	base   *experiment.Base
	trial  *experiment.Trial
	run    *record.Recording
}

// New returns an engine.
func New() *Engine { return &Engine{turn: make(chan struct{}, 1)} }

// Handle answers a [Request] with a [Response]. Cancelling the context stops a run.
func (e *Engine) Handle(ctx context.Context, request []byte) []byte {
	response, err := e.answer(ctx, request)
	if err != nil {
		response = &Response{Problems: ProblemsOf(err)}
		for i := range response.Problems { // the places are in the resolved scenario, which the user has not seen
			response.Problems[i].Where, response.Problems[i].Source = "", ""
		}
	}
	encoded, err := json.Marshal(response)
	if err != nil {
		return fmt.Appendf(nil, `{"problems":[{"what":%q}]}`, err)
	}
	if response.data == nil {
		return encoded
	}
	// The data is most of the response. As a json.RawMessage it would be scanned again.
	return slices.Concat(encoded[:len(encoded)-1], []byte(`,"data":`), response.data, []byte("}"))
}

func (e *Engine) answer(ctx context.Context, request []byte) (*Response, error) {
	var q Request
	if err := json.Unmarshal(request, &q); err != nil {
		return nil, fmt.Errorf("cannot read the request: %w", err)
	}
	if own := ThisVersion(); !own.Matches(q.Version) {
		return nil, fmt.Errorf("this page and its engine are from different builds of loopsim, %s and %s: reload the page or, for a site, build the engine and write the site again", q.Version.Release, own.Release)
	}
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err := e.prepare(&q); err != nil {
		return nil, err
	}
	switch q.Op {
	case OpDownload:
		text, err := e.trial.File()
		return &Response{File: &File{experiment.FileName(q.Name, experiment.FileSuffix), text}}, err
	case OpRun:
		return e.withRun(ctx, &q, e.draw)
	case OpChoices:
		return e.withRun(ctx, &q, e.choices)
	case OpWhy:
		return e.withRun(ctx, &q, e.why)
	case OpRecording:
		return e.withRun(ctx, &q, e.recording)
	default:
		return nil, fmt.Errorf("there is no operation %q", q.Op)
	}
}

// prepare makes the request's experiment the current trial.
func (e *Engine) prepare(q *Request) error {
	if e.base == nil || q.Source != e.source {
		base, err := experiment.Read(q.Name, []byte(q.Scenario))
		if err != nil {
			return err
		}
		e.source, e.base, e.trial, e.run = q.Source, base, nil, nil
	}
	x, err := experiment.Parse(q.Experiment)
	for i := 0; err == nil && i < len(q.Edits); i++ {
		x, err = q.Edits[i].apply(e.base, x)
	}
	if err != nil || e.trial != nil && e.trial.Experiment.String() == x.String() {
		return err
	}
	if _, err := experiment.Parse(x.String()); err != nil { // or the page would get an experiment that it cannot send back
		return err
	}
	trial, err := e.base.Apply(x)
	if err != nil {
		return err
	}
	e.trial, e.run = trial, nil
	return nil
}

func (edit *Edit) apply(base *experiment.Base, x experiment.Experiment) (experiment.Experiment, error) {
	switch {
	case edit.Slide != "":
		return x.Slide(edit.Slide, edit.Value, base.SliderValue(edit.Slide)), nil
	case edit.Inject != nil:
		return x.With(edit.Inject.Typed(edit.Options, record.FromSeconds(edit.At))), nil
	case edit.Remove != 0:
		return x.Without(edit.Remove - 1), nil
	case edit.Undo:
		return x.Undo(), nil
	case edit.Reset:
		return nil, nil
	default:
		added, err := experiment.Parse(edit.Add)
		return slices.Concat(x, added), err
	}
}

// withRun runs the current trial, unless that has been done, and then answers.
func (e *Engine) withRun(ctx context.Context, q *Request, answer func(*Request) (*Response, error)) (*Response, error) {
	if e.run == nil {
		r := Record(ctx, e.trial.Scenario)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		e.run = r
	}
	return answer(q)
}

// Record runs a scenario as every live page does, so that a page and its engine number the events alike.
func Record(ctx context.Context, s *spec.Scenario) *record.Recording {
	return lab.RunWatched(s, record.Brief, lab.Watch{Interrupted: func() bool { return ctx.Err() != nil }})
}

func (e *Engine) cursor(q *Request) record.Time {
	return record.FromSeconds(min(max(q.Time, 0), e.run.Duration.Seconds()))
}

func (e *Engine) draw(q *Request) (*Response, error) {
	o := plots.Defaults()
	o.Theme = q.Theme
	var data []byte
	var err error
	if len(q.MomentOf) > 0 {
		data, err = plots.PlayerMoment(e.run, o, e.cursor(q), q.MomentOf)
	} else {
		data, err = plots.PlayerData(e.run, o, e.cursor(q))
	}
	run := &Run{Experiment: e.trial.Experiment.String(), Changes: []Change{}, Sliders: slidersOf(e.trial.Sliders())}
	for i := range e.trial.Experiment {
		run.Changes = append(run.Changes, Change{e.trial.Describe(i), e.trial.Missed(i, e.run)})
	}
	return &Response{Run: run, data: data}, err
}

func slidersOf(from []spec.Slider) []Slider {
	sliders := make([]Slider, len(from))
	for i, s := range from {
		sliders[i] = Slider(s)
	}
	return sliders
}

func (e *Engine) recording(q *Request) (*Response, error) {
	var b bytes.Buffer
	err := record.Write(&b, e.run)
	return &Response{File: &File{experiment.FileName(q.Name, "-what-if.json"), b.String()}}, err
}
