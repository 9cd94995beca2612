package deck

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

// Load reads every file that the deck names, and checks the scenarios without running them, so that all the mistakes
// are reported at once.
func (d *Deck) Load() (warnings spec.Problems, err error) {
	var errs []error
	for i := range d.Items {
		it := &d.Items[i]
		d.loadCode(&it.before, it.place.Key("before"))
		d.loadCode(&it.after, it.place.Key("after"))
		if it.image != "" {
			it.picture = readPicture(it.place.Key("image"), d.readFile, plots.ReadPicture)
		}
		if it.Kind == Scenario {
			errs = append(errs, d.loadScenario(it))
		}
		if it.parsed != nil {
			warnings = append(warnings, it.parsed.Warnings...)
		}
	}
	own, err := d.root.Problems()
	return slices.Concat(own, warnings), errors.Join(append([]error{err}, errs...)...)
}

func (d *Deck) readFile(place spec.Value) (path string, data []byte, ok bool) {
	path, data, ok = place.ReadFile()
	d.Files = append(d.Files, path)
	return path, data, ok
}

// loadScenario returns the mistakes in the scenario's own file. It reports the item's at their places.
func (d *Deck) loadScenario(it *Item) error {
	place := it.place.Key("scenario")
	if it.lesson != "" {
		place = it.place.Key("lesson")
	}
	name, data, ok := scenarios.Lesson(it.Name)
	switch {
	case ok:
		name += ".yaml"
	case filepath.Ext(it.Name) == "":
		place.Fail(fmt.Sprintf("there is no lesson %q", it.Name),
			decl.SuggestOr(it.Name, scenarios.Names(), "`loopsim list` shows the lessons; a file's name ends in .yaml, and Markdown goes under the key markdown"))
		return nil
	default:
		name, data, ok = d.readFile(place)
	}
	if !ok {
		return nil
	}
	var names []string
	if record.Sniff(data) {
		names = it.openRecording(place, name, data)
	} else {
		s, err := d.parse(it, name, data)
		if s == nil {
			return err
		}
		it.parsed, it.lessonText, it.Title = s, s.Lesson, cmp.Or(it.Title, s.Title, s.Name)
		d.Files, names = append(d.Files, s.Files...), decl.Names(s.Lanes, func(l spec.Lane) string { return l.Name })
	}
	if names != nil {
		it.checkLanes(names)
		it.checkSection(it.question, "question", questionHeading)
		it.checkSection(it.fix, "fix", fixHeading)
	}
	return nil
}

// openRecording returns the names of a recording's lanes, or nil if it cannot be read.
func (it *Item) openRecording(place spec.Value, name string, data []byte) []string {
	r, err := upgrade.Decode(data)
	if err != nil {
		place.Fail(name+": "+err.Error(), "record it again, or name its scenario")
		return nil
	}
	for _, key := range []string{"set", "with", "seed"} {
		if it.place.Key(key).IsGiven() {
			it.place.Key(key).Fail(name+" is a recording, so "+key+" cannot change it", "name its scenario")
		}
	}
	it.recorded, it.lessonText, it.Title = r, r.Lesson, cmp.Or(it.Title, r.Title, r.Name)
	return decl.Names(r.Lanes, func(l record.Lane) string { return l.Name })
}

// parse reads a scenario with the item's settings.
func (d *Deck) parse(it *Item, name string, data []byte) (*spec.Scenario, error) {
	o := spec.Options{Seed: it.seed, SettingsFrom: d.file}
	places := map[string]spec.Value{"--seed " + it.seed: it.place.Key("seed")}
	for _, setting := range it.place.Key("set").Settings() {
		o.Set, places["--set "+setting.Text] = append(o.Set, setting.Text), setting.At
	}
	for _, script := range it.place.Key("with").Items() {
		if path, source, ok := d.readFile(script); ok {
			o.With = append(o.With, spec.Script{File: path, Data: source})
		}
	}
	s, err := spec.Parse(name, data, o)
	problems, _ := errors.AsType[spec.Problems](err)
	var others spec.Problems
	for _, p := range problems {
		if place, isOurs := places[p.File]; isOurs {
			place.Fail(p.What, p.Hint)
		} else {
			others = append(others, p)
		}
	}
	if others != nil {
		return nil, others
	}
	return s, nil
}

// checkLanes reports the lanes that the item or its figures name, and that the run will not have.
func (it *Item) checkLanes(names []string) {
	check := func(place spec.Value) {
		for _, lane := range place.Key("lanes").Items() {
			_, problems := spec.Select(names, []string{lane.Text()})
			for _, p := range problems {
				lane.Fail(p.What, p.Hint)
			}
		}
	}
	check(it.place)
	for i := range it.figures {
		check(it.figures[i].place)
	}
}

func (it *Item) checkSection(s section, key, heading string) {
	if s.ofLesson && it.lessonSection(heading) == "" {
		it.place.Key(key).Fail(fmt.Sprintf("the lesson of %s has no section %q", it.Name, heading), "write the text here, in place of true")
	}
}

// run returns a recording that has some of the item's lanes, or all if none is named.
func (it *Item) run(lanes []string, earlier []*record.Recording) *record.Recording {
	if it.recorded != nil {
		return withLanes(it.recorded, lanes)
	}
	return lab.RunWatched(it.parsed.Only(lanes), record.Brief, lab.Watch{Earlier: earlier})
}

// withLanes returns a copy of a recording with some of its lanes, or all if none is named.
func withLanes(r *record.Recording, lanes []string) *record.Recording {
	keep, _ := spec.Select(decl.Names(r.Lanes, func(l record.Lane) string { return l.Name }), lanes) // checkLanes has reported any mistake
	kept := *r
	kept.Lanes = nil
	for i := range r.Lanes {
		if keep[i] {
			kept.Lanes = append(kept.Lanes, r.Lanes[i])
		}
	}
	return &kept
}

// Refocused returns the scenario to run in place of a large fleet's, whose recording has no messages to draw as a
// sequence. It follows one of the clusters. It is nil if the figure needs no such run.
func Refocused(r *record.Recording, o plots.Options) (s *spec.Scenario, err error) {
	cluster, lane := plots.ClusterToFollow(r, o)
	if cluster == "" || !r.HasScenario() {
		return s, nil
	}
	focused := spec.Options{Cluster: cluster, Only: []string{lane}, Sealed: true}
	if o.Build == plots.ByLanes || len(o.Highlight) > 0 { // otherwise another lane might be the worst for this one cluster
		focused.Only = decl.Names(r.Lanes, func(l record.Lane) string { return l.Name })
	}
	scenario, err := r.Scenario.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return spec.Parse(r.Name, scenario, focused)
}
