package spec

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Expectation is a range that a metric should fall in, ends included, or else
// the exact list of invariants that should be broken. Never is +Inf, and so is
// at least any time.
type Expectation struct {
	// Metric is a metric's name, or [record.Violates].
	Metric          string
	Unit            decl.Unit
	AtLeast, AtMost float64
	Violates        []string

	whole bool
	// invariants are the invariant names that violates may list.
	invariants []string
}

// Want formats the expectation: "3", "never", "at most 30s", "[converges]".
func (x *Expectation) Want() string {
	least, most := record.Value(x.AtLeast), record.Value(x.AtMost)
	switch {
	case x.Metric == record.Violates:
		return "[" + strings.Join(x.Violates, ", ") + "]"
	case least == most:
		return least.Exact(x.Unit)
	case math.IsInf(x.AtLeast, -1):
		return "at most " + most.Exact(x.Unit)
	case most.IsNever():
		return "at least " + least.Exact(x.Unit)
	default:
		return least.Exact(x.Unit) + " to " + most.Exact(x.Unit)
	}
}

// quantity is the type of a number in a metric's unit.
func quantity(p *float64, unit decl.Unit) decl.Type {
	if unit == decl.Seconds {
		set := func(text string) (string, *decl.Problem) {
			d, problem := decl.ParseDuration(text)
			*p = d.Seconds()
			return decl.FormatDuration(d), problem
		}
		t := decl.Type{Name: "duration", Scalar: &decl.Scalar{Syntax: decl.TimeSpan, Set: set}}
		return t.OrWord("never", func() { *p = math.Inf(1) })
	}
	if unit == decl.Bytes {
		var bytes int64
		t := decl.Size(&bytes)
		size := t.Scalar.Set
		t.Scalar.Set = func(text string) (string, *decl.Problem) {
			defer func() { *p = float64(bytes) }()
			return size(text)
		}
		return t
	}
	if unit == decl.PerSecond {
		return decl.Frequency(p)
	}
	t := decl.Number(p, -1e18, 1e18)
	if number := t.Scalar.Set; unit == decl.Percent {
		t.Scalar.Syntax = decl.Quantity
		t.Scalar.Set = func(text string) (string, *decl.Problem) { return number(strings.TrimSuffix(text, "%")) }
	}
	return t
}

// exactly returns the type of an exact expected value. A count must be whole, because 1.5 creates could never be
// met.
func (x *Expectation) exactly() decl.Type {
	t := quantity(&x.AtLeast, x.Unit)
	if x.whole {
		t = t.Where(func(text string) *decl.Problem {
			_, problem := decl.Count(new(int), 0, math.MaxInt32).Scalar.Set(text)
			return problem
		})
	}
	return t
}

// declare returns the type of an expectation on a metric.
func (x *Expectation) declare() decl.Type {
	if x.Metric == record.Violates {
		return decl.List(&x.Violates, func(p *string) decl.Type { return decl.Word(p, x.invariants...) })
	}
	x.AtLeast, x.AtMost = math.Inf(-1), math.Inf(1)
	t := x.exactly()
	least := t.Scalar.Set
	t.Scalar.Set = func(text string) (string, *decl.Problem) {
		defer func() { x.AtMost = x.AtLeast }()
		return least(text)
	}
	t.Fields = func() []decl.Field {
		return []decl.Field{
			decl.Option("atLeast", quantity(&x.AtLeast, x.Unit), "", "The minimum value that meets the expectation."),
			decl.Option("atMost", quantity(&x.AtMost, x.Unit), "", "The maximum value that meets the expectation."),
		}
	}
	return t.Checked(func() *decl.Problem {
		switch {
		case x.AtLeast > x.AtMost:
			return &decl.Problem{Key: "atMost", What: "atMost is below atLeast, so no value could meet both", Hint: "swap them"}
		case math.IsInf(x.AtLeast, -1) && math.IsInf(x.AtMost, 1):
			return &decl.Problem{What: "this expectation cannot fail", Hint: "give a value, atLeast or atMost"}
		}
		return nil
	})
}

// expect gives the lanes their expectations. If a setting has changed the lanes, expect may name lanes that do not
// exist.
func (d *decoder) expect(n *tree.Node, s *Scenario, changed bool) {
	lanes := s.Lanes
	if n == nil {
		return
	}
	if n.Kind != tree.Mapping {
		d.fail(n.Place, "expect is a mapping by lane, and this is "+n.Kind.String(), "write LANE: {METRIC: VALUE} for each lane, with no dashes")
		return
	}
	names, given := laneNames(lanes), map[int]*tree.Pair{}
	if changed {
		n.Pairs = slices.DeleteFunc(n.Pairs, func(p tree.Pair) bool { return decl.Index(names, p.Key) < 0 && p.Flag == "" })
	}
	for i := range n.Pairs {
		p := &n.Pairs[i]
		expectations := d.expectations(p.Value, s)
		if lane := d.lane(names, p.Key, p.Place); given[lane] != nil {
			d.failTwice(p, given[lane])
		} else if lane >= 0 {
			p.Key, given[lane], lanes[lane].Expect = names[lane], p, expectations
		}
	}
}

func (d *decoder) expectations(n *tree.Node, s *Scenario) []Expectation {
	if n.Kind != tree.Mapping && n.Kind != tree.Null {
		d.fail(n.Place, "a lane's expectations are a mapping, and this is "+n.Kind.String(), "write {METRIC: VALUE}, such as {replicas.final: 3}")
	}
	metrics := append(s.knownMetrics(), decl.Metric{Name: record.Violates})
	names := decl.MetricNames(metrics)
	var list []Expectation
	given := map[int]*tree.Pair{}
	for i := range n.Pairs {
		p := &n.Pairs[i]
		m := decl.Index(names, p.Key)
		switch {
		case m < 0:
			d.fail(p.Place, fmt.Sprintf("unknown metric %q", p.Key), metricHint(p.Key, names))
		case names[m] != record.Violates && !d.has(p.Place, s, names[m]):
		case given[m] != nil:
			d.failTwice(p, given[m])
		default:
			p.Key, given[m] = names[m], p
			list = append(list, d.expectation(p, metrics[m], s))
		}
	}
	return list
}

func metricHint(typed string, names []string) string {
	if remedy := alertHint(typed, names); remedy != "" {
		return remedy
	}
	signal, statistic, _ := strings.Cut(typed, ".")
	if decl.Index(names, signal+".final") >= 0 && decl.Index(names, "replicas."+statistic) >= 0 {
		return fmt.Sprintf("%s has no setpoint, and so no %s", signal, statistic)
	}
	return decl.SuggestOr(typed, names, "`loopsim explain metrics` lists them")
}

func (d *decoder) expectation(p *tree.Pair, m decl.Metric, s *Scenario) Expectation {
	x := Expectation{Metric: m.Name, Unit: m.Unit, whole: m.Whole}
	if m.Name == record.Violates {
		x.invariants = s.InvariantNames()
	}
	if p.Value.Kind == tree.Null && m.Unit == decl.Seconds { // never, as JSON results write it
		p.Value.Kind, p.Value.Text = tree.Scalar, "never"
	}
	d.value(p.Value, m.Name, x.declare())
	slices.Sort(x.Violates)
	x.Violates = slices.Compact(x.Violates)
	return x
}
