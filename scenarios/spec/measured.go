package spec

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/internal/sheet"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Load is a quantity that varies over time, as a CSV file gives it.
type Load struct {
	plant.Load
	// Samples are in order of time, within the run. Each holds until the next.
	Samples []record.Measurement
}

var quantities = map[decl.Unit]sheet.Quantity{
	decl.Seconds: sheet.Duration, decl.Percent: sheet.Percentage, decl.Bytes: sheet.Size, decl.Share: sheet.Share,
	decl.PerSecond: sheet.Frequency, decl.NoUnit: sheet.Level,
}

// measured holds the keys that take real measurements. load is parallel to the catalog's loads, and observed to
// the scenario's own signals followed by the catalog's.
type measured struct{ load, observed []csvKey }

// fields declares the keys. ownSignals is called only when observed is read, because kinds has been read by then.
func (m *measured) fields(ownSignals func() []decl.Signal) []decl.Field {
	load := func() []decl.Field {
		m.load = make([]csvKey, len(catalog.Loads()))
		fields := make([]decl.Field, len(catalog.Loads()))
		for i, key := range catalog.Loads() {
			m.load[i] = csvKey{section: "load", name: key.Name, quantity: quantities[key.Unit]}
			if key.Unit.IsSize() {
				m.load[i].quantity = sheet.Rate
			}
			fields[i] = decl.Option(key.Name, m.load[i].declare(), "", key.Doc)
		}
		return fields
	}
	observed := func() []decl.Field {
		signals := slices.Concat(ownSignals(), catalog.Everything().Signals)
		m.observed = make([]csvKey, len(signals))
		fields := make([]decl.Field, len(signals))
		for i, signal := range signals {
			m.observed[i] = csvKey{section: "observed", name: signal.Name, quantity: quantities[signal.Unit]}
			fields[i] = decl.Option(signal.Name, m.observed[i].declare(), "", "Measurements of the signal "+signal.Name+".")
		}
		return fields
	}
	return []decl.Field{
		decl.Option("load", decl.Mapping(load), "", "The clients' load over time, from CSV. Each sample applies until the next; before the first, clients or traffic applies. Any key except traffic makes the plant a database."),
		decl.Option("observed", decl.Mapping(observed), "", "Real measurements by signal, from CSV. They are drawn over each lane's signal, and the gap is reported. They change nothing in the run."),
	}
}

// measurements reads the CSV data, if the scenario has had no errors so far.
func (d *decoder) measurements(root *tree.Node, s *Scenario) {
	if d.failures > 0 {
		return
	}
	if d.read != nil && d.read.shape == s.Shape {
		s.Load = d.read.loads
		return
	}
	for i := range s.measured.load {
		if n := nodeAt(root, s.measured.load[i].path()); n != nil && s.Standalone == nil {
			d.load(root, n, i, s)
		}
	}
	for i := range s.measured.observed {
		k := &s.measured.observed[i]
		n := nodeAt(root, k.path())
		hidden := slices.ContainsFunc(s.measured.observed[:i], func(own csvKey) bool { return decl.Same(own.name, k.name) })
		if n == nil || hidden || !d.has(n.Place, s, k.name) {
			continue
		}
		if samples := d.series(n, k, s, false); samples != nil {
			k.inline(n, samples)
			s.Observed = append(s.Observed, record.Observed{Signal: k.name, Source: k.source, Samples: samples})
		}
	}
	d.checkOutages(root, s)
	d.checkResolvedSize(root, s)
}

func (d *decoder) load(root, n *tree.Node, i int, s *Scenario) {
	k, key := &s.measured.load[i], catalog.Loads()[i]
	samples := d.series(n, k, s, true)
	if samples == nil {
		return
	}
	if j := slices.IndexFunc(samples, func(x record.Measurement) bool { return x.Value > key.Most }); j >= 0 {
		d.fail(n.Place, fmt.Sprintf("%s: %g at %s is past the limit of %g", k.path(), samples[j].Value, s.Clock.Tick(samples[j].At), key.Most), "check the column and its unit")
		return
	}
	samples = slices.CompactFunc(samples, func(a, b record.Measurement) bool { return a.Value == b.Value })
	k.inline(n, samples)
	s.Load = append(s.Load, Load{key, samples})

	worlds := []*tree.Node{root}
	for _, lane := range root.Get("controllers").Each() {
		worlds = append(worlds, lane.Get("override"))
	}
	for _, world := range worlds {
		if given := nodeAt(world, key.Option); given != nil && samples[0].At == 0 {
			d.warn(given.Place, fmt.Sprintf("%s has no effect: %s sets it from the start", key.Option, k.path()), "remove one of them; "+key.Action+" with a for overrides a load")
		}
	}
}

// checkResolvedSize refuses samples or scripts that would make the resolved scenario too large to read again, in
// the stepper or from a recording.
func (d *decoder) checkResolvedSize(root *tree.Node, s *Scenario) {
	const room = MaxBytes * 7 / 8 // the rest is for what the stepper adds
	samples := 0
	for _, l := range s.Load {
		samples += len(l.Samples)
	}
	for _, o := range s.Observed {
		samples += len(o.Samples)
	}
	if samples == 0 && len(s.Files) == 0 {
		return
	}
	if size := len(root.AppendJSON(nil)); size > room && samples == 0 {
		d.fail(root.Get("controllers").Place, fmt.Sprintf("with a copy of each lane's script, the scenario is past the limit of %d KiB", room>>10), "use fewer lanes, or shorter scripts")
	} else if size > room {
		at := root.Find("observed")
		if len(s.Observed) == 0 {
			at = root.Find("load")
		}
		d.fail(at.Place, fmt.Sprintf("the run has %d samples in all, and a scenario can carry about %d of them", samples, samples*room/size),
			"export with a longer step, or shorten duration")
	}
}
