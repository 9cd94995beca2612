package spec

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/custom"
	"github.com/loopsim/loopsim/plant/parts"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// needsCluster reports whether anything in a scenario is about a PostgresCluster: the key cluster,
// a key of another part, or a controller that does more than reconcile the scenario's own kinds.
func needsCluster(worlds []*tree.Node, lanes []Lane) bool {
	for _, p := range parts.All {
		if p.Name != api.CustomPart && !p.AnyKinds && findKeys(worlds, p.Keys) != nil {
			return true
		}
	}
	for i := range lanes {
		for _, c := range lanes[i].controllers() {
			if c.Design == nil {
				continue
			}
			role := c.Design.Role()
			if len(role.Needs) > 0 || !slices.Equal(role.LooksAfter, []api.Part{api.CustomPart}) {
				return true
			}
		}
	}
	return findKeys(worlds, []string{"cluster"}) != nil
}

// checkKindNames refuses a declared kind or signal that has the name of a built-in one. A scenario
// with no cluster can reuse the names of the kinds that only a cluster has, such as Secret.
func (d *decoder) checkKindNames(root *tree.Node, s *Scenario) {
	if d.failures > 0 || d.declared == nil {
		return
	}
	builtIn := append(slices.Clip(catalog.CallKinds()), api.DiskUsage, api.InstanceHealth, &kube.Kind{Name: "any"}, &kube.Kind{Name: "default"}, &kube.Kind{Name: "ready"})
	items := root.Get(custom.KindsKey).Each()
	for i, kind := range d.declared {
		j := slices.IndexFunc(builtIn, func(k *kube.Kind) bool { return decl.Same(k.Name, kind.Name) })
		switch {
		case j < 0 || slices.Contains(api.MaintenanceKinds, builtIn[j]) && !s.Has(api.MaintenancePart):
		case !slices.Contains(api.Kinds, builtIn[j]) || builtIn[j] == api.Clusters.Kind || builtIn[j] == api.Pods.Kind:
			d.fail(items[i].Place, kind.Name+" is a built-in name", "choose another name")
		case !s.NoCluster:
			d.fail(items[i].Place, kind.Name+" is a built-in kind of the PostgresCluster that this scenario has", "choose another name, or remove the keys and controllers that need the cluster")
		}
	}
	for i, signal := range s.Signals {
		if decl.Index(decl.SignalNames(s.Signals[:i]), signal.Name) >= 0 {
			d.fail(root.Get(custom.KindsKey).Place, "this plant has a signal named "+signal.Name+" already", "choose another name, under the kind's plural or signals")
		}
	}
}

// knownSignals returns the signals that a scenario can name: those of its own kinds, and then those of every plant.
func (s *Scenario) knownSignals() []decl.Signal {
	if s.ownSignals == nil {
		return catalog.Everything().Signals
	}
	return slices.Concat(s.ownSignals, catalog.Everything().Signals)
}

// knownMetrics is like knownSignals, for the metrics.
func (s *Scenario) knownMetrics() []decl.Metric {
	if s.ownSignals == nil {
		return s.withAlerts(catalog.Everything().Metrics)
	}
	own := slices.DeleteFunc(slices.Clone(s.Shape.Metrics), func(m decl.Metric) bool { return !slices.Contains(decl.SignalNames(s.ownSignals), m.Signal) })
	return s.withAlerts(append(own, catalog.Everything().Metrics...))
}

// signalType is the type of a key that names a signal. It looks for the scenario's own signals
// only when the value is read, because the key kinds has been read by then.
func signalType(p *string, own func() []decl.Signal) decl.Type {
	t := decl.Word(p, signalNames()...)
	t.Scalar.Declared = "^" + custom.SignalPattern + "$"
	t.Scalar.Set = func(text string) (string, *decl.Problem) {
		return decl.Word(p, append(decl.SignalNames(own()), signalNames()...)...).Scalar.Set(text)
	}
	return t
}

// data stores a free-form mapping.
func (d *decoder) data(n *tree.Node, name string, t decl.Type) {
	if n.Kind != tree.Mapping {
		d.fail(n.Place, name+" is a mapping, and this is "+n.Kind.String(), "write "+name+": {KEY: VALUE}, with a space after each colon")
		return
	}
	value, errs := n.Data(kube.MaxDocumentDepth)
	d.failAll(errs)
	if errs != nil {
		return
	}
	if problem := t.Data(value.(map[string]any)); problem != nil {
		problem.What = name + ": " + problem.What
		d.failIn(n, problem)
	}
}

// seedName returns the name of an item of objects, wherever the item has it.
func seedName(n *tree.Node) string {
	return textOf(cmp.Or(n.Get("name"), n.Get("metadata").Get("name")))
}

// useKinds tells an action which kinds the scenario declares.
func (d *decoder) useKinds(action plant.Action) {
	if namer, ok := action.(plant.KindNamer); ok {
		namer.UseKinds(d.declared)
	}
}

// markData marks the types in the free-form data of a lane's own objects. Only a copy of the
// override is decoded, so the resolved scenario would otherwise lose them.
func markData(override *tree.Node) {
	for _, object := range override.Get(custom.ObjectsKey).Each() {
		for _, n := range []*tree.Node{object, object.Get("metadata")} {
			for _, key := range []string{"spec", "status", "labels", "annotations"} {
				if data := n.Get(key); data != nil {
					data.Data(kube.MaxDocumentDepth) // decoding the copy reports any errors
				}
			}
		}
	}
}
