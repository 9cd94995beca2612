package spec

import (
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/internal/sheet"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Load is the course of one of the clients' quantities.
type Load struct {
	Name string
	// Samples are in order of time, within the run. Each holds until the next.
	Samples []record.Measurement
	// Set gives the quantity a sample's value. It is nil for the read traffic.
	Set func(*postgres.Load, float64)
}

// loadKeys are the clients' quantities that a CSV can drive, with the bounds
// that the clients section puts on them.
var loadKeys = []struct {
	name     string
	quantity sheet.Quantity
	most     float64
	set      func(*postgres.Load, float64)
	doc      string
}{
	{"writes", sheet.Frequency, 1e9, func(l *postgres.Load, x float64) { l.Writes = x }, "How many commits the clients ask for. A plain number is so many a second."},
	{"writeRate", sheet.Rate, decl.MaxSize, func(l *postgres.Load, x float64) { l.WriteRate = x }, "How many bytes those write."},
	{"connections", sheet.Count, 1e6, func(l *postgres.Load, x float64) { l.Connections = max(int(math.Round(x)), 1) },
		"How many connections they want, to the nearest whole number and at least one."},
	{"traffic", sheet.Frequency, 1e9, nil, "How many read requests come. A plain number is so many a second."},
}

var quantities = map[decl.Unit]sheet.Quantity{
	decl.Seconds: sheet.Duration, decl.Percent: sheet.Percentage, decl.Bytes: sheet.Size, decl.Share: sheet.Share,
	decl.PerSecond: sheet.Frequency, decl.NoUnit: sheet.Level,
}

// measured is the keys that take real measurements. They are parallel to
// loadKeys and to the catalog's signals.
type measured struct{ load, observed []csvKey }

func (m *measured) fields() []decl.Field {
	load := func() []decl.Field {
		m.load = make([]csvKey, len(loadKeys))
		fields := make([]decl.Field, len(loadKeys))
		for i, key := range loadKeys {
			m.load[i] = csvKey{section: "load", name: key.name, quantity: key.quantity}
			fields[i] = decl.Option(key.name, m.load[i].declare(), "", key.doc)
		}
		return fields
	}
	observed := func() []decl.Field {
		m.observed = make([]csvKey, len(catalog.Signals))
		fields := make([]decl.Field, len(catalog.Signals))
		for i, signal := range catalog.Signals {
			m.observed[i] = csvKey{section: "observed", name: signal.Name, quantity: quantities[signal.Unit]}
			fields[i] = decl.Option(signal.Name, m.observed[i].declare(), "", "Measurements of the signal "+signal.Name+".")
		}
		return fields
	}
	return []decl.Field{
		decl.Option("load", decl.Mapping(load), "", "The clients' load over time, from CSV. Each sample holds until the next; before the first, clients or traffic applies. Any key but traffic makes the plant a database."),
		decl.Option("observed", decl.Mapping(observed), "", "Real measurements by signal, from CSV. They are drawn over each lane's signal, and the gap is reported. They change nothing in the run."),
	}
}

// measurements reads the CSVs, once the keys that say how are known to be sound.
func (d *decoder) measurements(root *tree.Node, s *Scenario) {
	if d.failures > 0 {
		return
	}
	if d.read != nil && d.read.shape == s.Shape {
		s.Load = d.read.loads
		return
	}
	for i := range s.measured.load {
		if n := nodeAt(root, s.measured.load[i].path()); n != nil && !s.Analog {
			d.load(root, n, i, s)
		}
	}
	for i := range s.measured.observed {
		k := &s.measured.observed[i]
		n := nodeAt(root, k.path())
		if n == nil || !d.has(n.Place, s, k.name) {
			continue
		}
		if samples := d.series(n, k, s, false); samples != nil {
			k.inline(n, samples)
			s.Observed = append(s.Observed, record.Observed{Signal: k.name, Source: k.source, Samples: samples})
		}
	}
	d.checkCarried(root, s)
}

func (d *decoder) load(root, n *tree.Node, i int, s *Scenario) {
	k, key := &s.measured.load[i], loadKeys[i]
	samples := d.series(n, k, s, true)
	if samples == nil {
		return
	}
	if j := slices.IndexFunc(samples, func(x record.Measurement) bool { return x.Value > key.most }); j >= 0 {
		d.fail(n.Place, fmt.Sprintf("%s: %g at %s is past the limit of %g", k.path(), samples[j].Value, s.Clock.Tick(samples[j].At), key.most), "check the column and its unit")
		return
	}
	samples = slices.CompactFunc(samples, func(a, b record.Measurement) bool { return a.Value == b.Value })
	k.inline(n, samples)
	s.Load = append(s.Load, Load{Name: key.name, Samples: samples, Set: key.set})

	worlds := []*tree.Node{root}
	for _, lane := range root.Get("controllers").Each() {
		worlds = append(worlds, lane.Get("override"))
	}
	rival, action := "clients."+k.name, "changeLoad"
	if key.set == nil {
		rival, action = "traffic.rate", "changeTraffic"
	}
	for _, world := range worlds {
		if given := nodeAt(world, rival); given != nil && samples[0].At == 0 {
			d.warn(given.Place, fmt.Sprintf("%s has no effect: %s sets it from the start", rival, k.path()), "remove one of them; "+action+" with a for overrides a load")
		}
	}
}

// checkCarried refuses more samples or scripts than the resolved scenario could hold and
// still be read again, by the stepper or from a recording.
func (d *decoder) checkCarried(root *tree.Node, s *Scenario) {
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
