package plant

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

// List is a list of parts. Their options, signals and metrics appear in the same order.
type List []*Part

// Named returns the part with a name, or nil.
func (l List) Named(name api.Part) *Part {
	for _, p := range l {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// Select returns the parts of a plant: the wanted parts, and the parts that every plant has. A standalone part
// replaces all others.
func (l List) Select(wanted ...api.Part) (parts List) {
	for _, p := range l {
		asked := slices.Contains(wanted, p.Name)
		if asked && p.Standalone != nil {
			return List{p}
		}
		if p.Always || asked && (p.Requires == "" || slices.Contains(wanted, p.Requires)) {
			parts = append(parts, p)
		}
	}
	return parts
}

// Shape is the parts that a scenario's plant has, and what is observed of them. It is the
// same in every lane, and never changes.
type Shape struct {
	// Parts are the parts that the plant has. Known are all the parts that exist.
	Parts, Known List
	// Standalone is nil if the plant has a cluster.
	Standalone *Standalone
	// NoCluster means that there is an API server but no PostgresCluster, because the scenario is only about its own kinds.
	NoCluster bool
	Signals   []decl.Signal
	// Metrics are in the order of a lane's Values.
	Metrics []decl.Metric
	// setpoints holds the index of each signal's setpoint, or -1.
	setpoints []int
	counters  []counter
}

// Shape returns the shape of a plant with the wanted parts.
func (l List) Shape(wanted ...api.Part) *Shape {
	s := &Shape{Parts: l.Select(wanted...), Known: l, counters: counters}
	s.Standalone = s.Parts[0].Standalone
	if s.Standalone != nil {
		s.counters = slices.DeleteFunc(slices.Clone(counters), func(c counter) bool { return c.name != reconciles })
	}
	s.declare(s.Parts)
	return s
}

// Specialized returns the shape as one scenario has it. It returns s itself if no part depends on the scenario.
func (s *Shape) Specialized(c *Config, noCluster bool) *Shape {
	if !slices.ContainsFunc(s.Parts, func(p *Part) bool { return p.Specialize != nil }) {
		return s
	}
	own := &Shape{Parts: slices.Clone(s.Parts), Known: s.Known, NoCluster: noCluster, counters: s.counters}
	for i, p := range own.Parts {
		if p.Specialize != nil {
			own.Parts[i] = p.Specialize(p, c, noCluster)
		}
	}
	own.declare(own.Parts)
	return own
}

// Equal reports whether two shapes have the same parts and the same signals.
func (s *Shape) Equal(other *Shape) bool {
	return s == other || s.NoCluster == other.NoCluster && slices.Equal(s.Signals, other.Signals) &&
		slices.EqualFunc(s.Parts, other.Parts, func(a, b *Part) bool { return a.Name == b.Name })
}

// Everything returns every signal and metric that some plant has.
func (l List) Everything() *Shape {
	s := &Shape{Parts: l, Known: l, counters: counters}
	s.declare(nil)
	for _, p := range l {
		if p.ReviseSignal == nil {
			continue
		}
		for _, m := range l.Shape(p.Name, p.Requires).Metrics {
			if !s.Measures(m.Name) {
				s.Metrics = append(s.Metrics, m)
			}
		}
	}
	return s
}

// declare lists the signals and metrics, with the changes that the parts in revisers make to them.
func (s *Shape) declare(revisers List) {
	for _, p := range s.Parts {
		for _, signal := range p.Signals {
			var headlines []string
			for _, r := range revisers {
				if r.ReviseSignal != nil {
					r.ReviseSignal(&signal)
				}
				if r.Headlines != nil && headlines == nil {
					headlines = r.Headlines(signal)
				}
			}
			s.Signals, s.Metrics = append(s.Signals, signal), append(s.Metrics, statisticsOf(signal, headlines)...)
		}
	}
	for _, signal := range s.Signals {
		s.setpoints = append(s.setpoints, s.place(signal.Setpoint))
	}
	for _, p := range s.Parts {
		for _, m := range p.Metrics {
			s.Metrics = append(s.Metrics, m.Metric)
		}
	}
	// The counters are headline metrics only if no optional part, such as a database, has more important ones.
	leads := !slices.ContainsFunc(revisers, func(p *Part) bool { return !p.Always && p.Noun != "" })
	for _, m := range s.Counters() {
		m.Whole, m.Headline = true, leads
		s.Metrics = append(s.Metrics, m)
	}
}

// Counters returns the metrics that count what the controller under test did.
func (s *Shape) Counters() (all []decl.Metric) {
	for _, p := range s.Parts {
		for _, m := range p.Counters {
			all = append(all, m.Metric)
		}
	}
	for _, c := range s.counters {
		effort := c.name == reconciles || c.name == "apiReads" || c.name == "apiWrites"
		all = append(all, decl.Metric{Name: c.name, Heading: headings[c.name], Doc: c.doc, Reconciles: c.name == reconciles, Effort: effort})
	}
	return all
}

func (s *Shape) place(signal string) int {
	return slices.IndexFunc(s.Signals, func(d decl.Signal) bool { return d.Name == signal })
}

// Has reports whether the plant has a part. A nil shape has none.
func (s *Shape) Has(part api.Part) bool { return s != nil && s.Parts.Named(part) != nil }

// Measures reports whether the plant has a signal or a metric.
func (s *Shape) Measures(name string) bool {
	return slices.ContainsFunc(s.Metrics, func(m decl.Metric) bool { return m.Name == name || m.Signal == name })
}

// Lead returns the first optional part that matches. Failing that, it returns a matching part that every plant
// has, or an empty part.
func (s *Shape) Lead(matches func(*Part) bool) *Part {
	lead := new(Part)
	for _, p := range s.Parts {
		switch {
		case !matches(p):
		case !p.Always:
			return p
		default:
			lead = p
		}
	}
	return lead
}

// String names the plant, for a message.
func (s *Shape) String() string { return s.Lead(func(p *Part) bool { return p.Noun != "" }).Noun }

// Lacks returns a hint on how to add a part, or "" if the plant has it.
func (s *Shape) Lacks(name api.Part) string {
	switch p := s.Known.Named(name); {
	case s.Has(name):
		return ""
	case s.Standalone != nil:
		return "remove " + s.Standalone.Key + ", which replaces the cluster"
	case p.Requires != "" && !s.Has(p.Requires):
		return s.Lacks(p.Requires)
	default:
		return p.Hint
	}
}

// Lacking returns a problem if the plant does not have a part, and otherwise nil.
func (s *Shape) Lacking(name api.Part) *decl.Problem {
	if s.Has(name) {
		return nil
	}
	return &decl.Problem{What: "this plant is " + s.String(), Hint: s.Lacks(name)}
}

// LackingNamed is like Lacking, but its message names the missing thing, such as "Secret".
func (s *Shape) LackingNamed(name api.Part, thing string) *decl.Problem {
	if s.Has(name) {
		return nil
	}
	return &decl.Problem{What: "this plant has no " + thing, Hint: s.Lacks(name)}
}

// HintFor returns a hint on how to get a signal or a metric that the plant lacks.
func (s *Shape) HintFor(name string) string {
	if s.Standalone != nil {
		var own []string
		for _, signal := range s.Signals {
			if !slices.ContainsFunc(s.Signals, func(d decl.Signal) bool { return d.Belief == signal.Name }) {
				own = append(own, signal.Name)
			}
		}
		return "its signals are " + decl.And(own)
	}
	// A part that requires another part also has that part's metrics, so it is tried second.
	for _, dependent := range []bool{false, true} {
		for _, p := range s.Known {
			if (p.Requires != "") == dependent && s.Known.Shape(p.Name, p.Requires).Measures(name) {
				return s.Lacks(p.Name)
			}
		}
	}
	return ""
}
