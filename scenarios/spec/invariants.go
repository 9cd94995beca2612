package spec

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	invariantsKey = "invariants"
	// boundSuffix is appended to the signal's name to name a bound that has no name.
	boundSuffix      = "-bounds"
	invariantPattern = `^[A-Za-z0-9_-]{1,40}$`
)

// InvariantNames returns the built-in invariants, and then the scenario's own.
func (s *Scenario) InvariantNames() []string {
	builtIn := decl.Names(catalog.Invariants(), func(i decl.Invariant) string { return i.Name })
	return slices.Concat(builtIn, decl.Names(s.Bounds, func(b record.Bound) string { return b.Name }), decl.Names(s.Checks, func(c plant.Check) string { return c.Name }))
}

func signalNames() []string { return decl.SignalNames(catalog.Everything().Signals) }

// bound is a [record.Bound] as it is read.
type bound struct {
	name, signal string
	// ownSignals are the signals that the scenario's kinds declare.
	ownSignals  []decl.Signal
	least, most float64
	lasts, from time.Duration
}

// declare returns the type of a bound in a unit. A bound in a list must name its signal.
func (b *bound) declare(unit decl.Unit, listed bool, c *clock) decl.Type {
	b.least, b.most = math.Inf(-1), math.Inf(1)
	return decl.Mapping(func() []decl.Field {
		fields := []decl.Field{
			decl.Required("signal", signalType(&b.signal, func() []decl.Signal { return b.ownSignals }), "In a list, the signal to bound. In a mapping, the key names the signal."),
			decl.Option("atLeast", quantity(&b.least, unit), "", "The signal's minimum value, in its unit: 2, 80%, 30s, 5Gi."),
			decl.Option("atMost", quantity(&b.most, unit), "", "The signal's maximum value."),
			decl.Option("for", decl.Duration(&b.lasts), "0s", "An excursion shorter than this is tolerated. The invariant breaks when one has lasted this long."),
			decl.Option("from", c.instant(&b.from), "0s", "The time from which the bound applies."),
			decl.Option("name", decl.Text(&b.name).Where(checkInvariantName), "", "The invariant's name in results and in violates. By default it is SIGNAL"+boundSuffix+"."),
		}
		if !listed {
			return fields[1:]
		}
		return fields
	}).Checked(b.check)
}

func checkInvariantName(name string) *decl.Problem {
	if ok, _ := regexp.MatchString(invariantPattern, name); !ok {
		return &decl.Problem{What: fmt.Sprintf("%q is not a valid invariant name", name), Hint: "use up to 40 of A to Z, a to z, digits, - and _"}
	}
	return nil
}

func (b *bound) check() *decl.Problem {
	switch {
	case math.IsInf(b.least, 1):
		return &decl.Problem{Key: "atLeast", What: "never cannot be a signal's lower bound", Hint: "give a duration"}
	case b.least > b.most:
		return &decl.Problem{Key: "atMost", What: "atMost is below atLeast, so this could never hold", Hint: "swap them"}
	case math.IsInf(b.least, -1) && math.IsInf(b.most, 1):
		return &decl.Problem{What: "this invariant has no bound", Hint: "give atLeast, atMost or both"}
	}
	return nil
}

func (b *bound) record() record.Bound {
	finite := func(x float64) *float64 {
		if math.IsInf(x, 0) {
			return nil
		}
		return &x
	}
	return record.Bound{Name: b.name, Signal: b.signal, AtLeast: finite(b.least), AtMost: finite(b.most), For: record.Time(b.lasts), From: record.Time(b.from)}
}

func (d *decoder) invariants(n *tree.Node, s *Scenario) {
	switch {
	case n == nil || n.Kind == tree.Null:
	case n.Kind == tree.Scalar:
		d.fail(n.Place, "invariants is a mapping by signal, and this is "+n.Kind.String(), "write SIGNAL: {atMost: VALUE}; the built-in invariants are always checked")
	case n.Kind == tree.List:
		for _, item := range n.Each() {
			if isScripted(item) {
				d.scriptedInvariant(item, "", item.Place, s)
			} else if signal := item.Get("signal"); signal != nil && signal.Kind == tree.Scalar {
				d.invariant(item, &signal.Text, signal.Place, true, s)
			} else {
				d.fail(item.Place, "this invariant names no signal", "write {signal: replicas, atMost: 5}; or with no dash, replicas: {atMost: 5}")
			}
		}
	case n.Get("signal") != nil, textOf(n.Get(fileKey)) != "", textOf(n.Get(sourceKey)) != "":
		d.fail(n.Place, "this is one invariant, and not a mapping by signal", "put a dash before it, to make a list")
	default:
		for i := range n.Pairs {
			p := &n.Pairs[i]
			if isScripted(p.Value) {
				d.scriptedInvariant(p.Value, p.Key, p.Place, s)
			} else {
				d.invariant(p.Value, &p.Key, p.Place, false, s)
			}
		}
	}
}

// invariant reads a bound on a signal. An invalid bound still adds its name to the scenario, so that violates is
// not reported as wrong too.
func (d *decoder) invariant(n *tree.Node, signal *string, at tree.Place, listed bool, s *Scenario) {
	signals := s.knownSignals()
	names := decl.SignalNames(signals)
	i := decl.Index(names, *signal)
	if i < 0 {
		d.fail(at, fmt.Sprintf("unknown signal %q", *signal), signalHint(*signal, names))
		s.addBound(record.Bound{Name: boundName(n, cmp.Or(decl.Nearest(*signal, names), *signal))})
		return
	}
	*signal = names[i]
	b, before := bound{signal: names[i], ownSignals: s.ownSignals}, d.failures
	if d.has(at, s, b.signal) {
		d.value(n, b.signal, b.declare(signals[i].Unit, listed, d.clock))
	}
	b.name = boundName(n, b.signal)
	if name := n.Get("name"); name != nil {
		at = name.Place
	}
	switch taken := decl.Index(s.InvariantNames(), b.name); {
	case d.failures > before:
	case taken >= len(catalog.Invariants()):
		d.fail(at, "two invariants are named "+b.name, "give each a name of its own; two bounds on one signal need a list")
	case taken >= 0:
		d.fail(at, b.name+" is a built-in invariant", "choose another name")
	case s.Duration > 0 && b.from+b.lasts > s.Duration:
		d.warn(n.Place, "the run ends before "+b.name+" could be broken", "make from and for add up to less, or lengthen duration")
	}
	s.addBound(b.record())
}

func (s *Scenario) addBound(b record.Bound) {
	if decl.Index(s.InvariantNames(), b.Name) < 0 {
		s.Bounds = append(s.Bounds, b)
	}
}

func boundName(n *tree.Node, signal string) string {
	if name := n.Get("name"); name != nil && name.Kind == tree.Scalar {
		return name.Text
	}
	return signal + boundSuffix
}

func signalHint(typed string, names []string) string {
	if decl.Index(decl.MetricNames(catalog.Everything().Metrics), typed) >= 0 {
		return "that is a metric, which summarizes a run: bound it under expect, or bound one of `loopsim explain signals` here"
	}
	return decl.SuggestOr(typed, names, "`loopsim explain signals` lists them")
}

// listedInvariant finds the item that a --set path means, by its name or else its signal.
// For a signal with no bound it adds one, as the same path would in a mapping.
func (d *decoder) listedInvariant(list *tree.Node, key string, at tree.Place) *tree.Node {
	var names []string
	var onSignal []*tree.Node
	for _, n := range list.Each() {
		signal := textOf(n.Get("signal"))
		names = append(names, boundName(n, signal))
		if decl.Same(boundName(n, signal), key) {
			return n
		} else if decl.Same(signal, key) {
			onSignal = append(onSignal, n)
		}
	}
	switch {
	case len(onSignal) == 1:
		return onSignal[0]
	case onSignal == nil && decl.Index(signalNames(), key) >= 0:
		n := scalarAt(key, at)
		n.Wrap("signal")
		list.Items = append(list.Items, n)
		return n
	}
	d.fail(at, fmt.Sprintf("nothing in invariants is named %q", key), decl.Suggest(key, names))
	return nil
}
