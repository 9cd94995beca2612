package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// FormatVersion is the version of the recording format that Write writes, and
// the newest that Decode reads.
const FormatVersion = 2

const formatName = "loopsim recording"

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// MaxLanes is the maximum number of lanes in a scenario, and so in a recording.
const MaxLanes = 256

// outline is a recording's header and the lengths of its long lists. Decoding it
// takes almost no memory, whereas a decoded event is a hundred times larger than
// an empty event in a file.
type outline struct {
	header
	Lanes []struct{ Events, Versions []unread }
}

type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

func (o *outline) check(size int) error {
	const shortest = len(`{"id":1,"at":0,"type":""}`)
	if len(o.Lanes) > MaxLanes {
		return fmt.Errorf("it is past the limit of %d lanes", MaxLanes)
	}
	for _, l := range o.Lanes {
		size -= (len(l.Events) + len(l.Versions)) * shortest
		if size < 0 {
			return errors.New("its events or versions are empty")
		}
	}
	return nil
}

// Sniff reports whether a file that begins with these bytes is a recording.
func Sniff(beginning []byte) bool {
	_, value, _ := bytes.Cut(beginning, []byte(`"format"`))
	return bytes.HasPrefix(bytes.TrimLeft(value, ": \t\r\n"), []byte(`"`+formatName+`"`))
}

// Recognize reports whether a file begins exactly as [Write] begins one. Unlike
// [Sniff], it rejects a file that was reformatted, or that only mentions the format.
func Recognize(contents io.Reader) bool {
	const want = `{"format":"` + formatName + `","version":`
	beginning, _ := io.ReadAll(io.LimitReader(contents, int64(len(want)))) // a failed read does not match
	return string(beginning) == want
}

// Decode reads a saved Recording. What it returns is consistent: a viewer can
// follow its IDs and index its parallel lists without checking them.
//
// Convert is called only for an earlier version. It receives the file and the part
// that was already decoded and checked, and fills in the rest.
func Decode(data []byte, convert func(data []byte, r *Recording) error) (*Recording, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var h outline
	err := json.Unmarshal(data, &h)
	switch _, broken := errors.AsType[*json.SyntaxError](err); {
	case broken:
		return nil, damaged(err)
	case h.Format != formatName:
		return nil, errors.New("this is not a recording: `loopsim run --record FILE` saves one")
	case h.Version > FormatVersion:
		return nil, fmt.Errorf("the recording is of version %d, and this loopsim reads up to %d: upgrade loopsim", h.Version, FormatVersion)
	}
	if err := cmp.Or(err, h.check(len(data))); err != nil {
		return nil, damaged(err)
	}
	r := new(Recording)
	if err := json.Unmarshal(data, r); err != nil {
		return nil, damaged(err)
	}
	if h.Version < FormatVersion {
		if err := r.check(); err != nil {
			return nil, damaged(err)
		}
		if err := convert(data, r); err != nil {
			return nil, damaged(err)
		}
	}
	if err := r.check(); err != nil {
		return nil, damaged(err)
	}
	return r, nil
}

func damaged(err error) error {
	return fmt.Errorf("the recording is damaged (%w): record the run again", err)
}

func (r *Recording) check() error {
	if slices.ContainsFunc(r.Bounds, func(b Bound) bool { return r.SignalIndex(b.Signal) < 0 }) {
		return errors.New("a bound refers to a missing signal")
	}
	if len(r.Lanes) == 0 || r.Duration <= 0 || r.Duration == Never || r.SignalIndex(r.Output) < 0 {
		return errors.New("it lacks lanes, a duration or its output signal")
	}
	if err := r.checkFigure(); err != nil {
		return err
	}
	if err := r.checkHints(); err != nil {
		return err
	}
	for i := range r.Lanes {
		if err := r.checkLane(&r.Lanes[i]); err != nil {
			return fmt.Errorf("lane %d: %w", i+1, err)
		}
	}
	return r.checkTrial()
}

func (r *Recording) checkLane(l *Lane) error {
	if len(l.Values) != len(r.Metrics) || len(l.Series) != len(r.Signals) || len(l.Firings) != len(r.Timeline) {
		return errors.New("its values, series or firings do not match their lists")
	}
	if len(l.Alerts) != len(r.Alerts) {
		return errors.New("its alerts do not match their list")
	}
	if len(l.Gaps) != len(r.Observed) {
		return errors.New("its gaps do not match the observed signals")
	}
	if l.End > r.Duration || l.MeasuredFrom > l.End || l.Position < 0 {
		return errors.New("its times or its position are out of range")
	}
	if slices.ContainsFunc(l.Series, func(s Series) bool { return !l.seriesFits(s) }) {
		return errors.New("a series is empty or out of order")
	}
	last := Time(0)
	for i := range l.Events {
		e := &l.Events[i]
		isReading := e.Type == Read || e.Type == Sample
		if int(e.ID) != i+1 || e.At < last || e.At > l.End || e.Cause < 0 || e.Cause >= e.ID || e.Reconcile < 0 || e.Reconcile >= e.ID || e.Fault < 0 || e.Fault >= e.ID ||
			e.Entry < 0 || e.Entry > len(r.Timeline) || e.Type == Action && e.Entry == 0 || isReading != (e.Read != nil) {
			return fmt.Errorf("event %d is out of place", i+1)
		}
		last = e.At
	}
	if slices.ContainsFunc(l.StatusRows, func(s StatusRow) bool { return !l.has(s.After) || s.At > l.End }) {
		return errors.New("a standing is out of place")
	}
	if slices.ContainsFunc(l.Violations, func(v Violation) bool { return !l.has(v.Event) || v.At > l.End }) {
		return errors.New("a violation points to no event")
	}
	for i := range l.Findings {
		if !l.findingFits(&l.Findings[i]) {
			return fmt.Errorf("finding %d is out of place", i+1)
		}
	}
	return r.checkFacts(l)
}

func (l *Lane) findingFits(f *Finding) bool {
	misplaced := func(w Wait) bool { return !l.has(w.Cause) || w.From > w.To || w.To > l.End }
	known := f.Severity == Info || f.Severity == Degrading || f.Severity == Failing
	return known && f.From <= min(f.To, l.End) && l.has(f.Opened) && l.has(f.Closed) && l.has(f.Mistake) && !slices.ContainsFunc(f.Waits, misplaced)
}
