package spec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/controllers/hpa"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const manifestKey, autoscalerKey, requestKey = "manifest", "autoscaler", "request"

func manifestFields() []decl.Field {
	return []decl.Field{
		decl.Option(manifestKey, decodedSeparately("path or manifest"), "",
			"A HorizontalPodAutoscaler of autoscaling/v1 or v2, alone or among other objects, as kubectl, helm or kustomize print it: its path from the scenario's folder, or the manifest itself. The other options override it."),
		decl.Option(autoscalerKey, decl.Text(new(string)), "", "Which autoscaler to take from a manifest that has several: NAME, or NAMESPACE/NAME."),
	}
}

// manifest replaces an autoscaler's manifest by the options that say the same,
// so that the resolved scenario needs no file, and settings can override them.
func (d *decoder) manifest(lane *tree.Node) {
	given, asked := lane.Get(manifestKey), lane.Get(autoscalerKey)
	if given == nil {
		if asked != nil {
			d.fail(asked.Place, autoscalerKey+" picks from a manifest, and this lane has none", "add manifest: with its path, or remove "+autoscalerKey)
		}
		return
	}
	own := laneOptions{hasTarget: lane.Get("target") != nil, hasMinReplicas: lane.Get("minReplicas") != nil}
	if n := lane.Get(requestKey); n != nil {
		d.value(n, requestKey, decl.Cores(&own.request))
	}
	// Problems are reported in the manifest, if it has its own lines.
	reader, documents, ok := &decoder{file: d.file, lines: d.lines}, []*tree.Node{given}, true
	if given.Kind == tree.Scalar {
		documents, ok = reader.parseManifest(d, given)
	}
	var root, options *tree.Node
	if ok {
		root = reader.pickAutoscaler(d, documents, given, asked)
	}
	if root != nil {
		options = reader.translate(root, own)
	}
	for _, p := range reader.warnings {
		d.report(&d.warnings, p)
	}
	for _, p := range reader.errors {
		d.addError(p)
	}
	removeKeys(lane, manifestKey, autoscalerKey)
	if options != nil && len(reader.errors) == 0 {
		for option, keys := range map[string][]string{"window": {"scaleDown.stabilizationWindowSeconds"}, "tolerance": {"scaleUp.tolerance", "scaleDown.tolerance"}} {
			for _, path := range keys { // these would otherwise outrank the lane's own option
				way, key, _ := strings.Cut(path, ".")
				if rules := options.Get("behavior").Get(way); rules != nil && lane.Get(option) != nil {
					removeKeys(rules, key)
				}
			}
		}
		options.MoveTo(given.Place)
		place := lane.Place
		*lane = *merge(options, lane, decl.Mapping(new(hpa.Design).Fields))
		lane.Place = place
	}
}

// laneOptions is the options that a lane gives beside its manifest. They can replace settings that the simulation
// does not support.
type laneOptions struct {
	request                   float64
	hasTarget, hasMinReplicas bool
}

// namesManifest reports whether a value is the path of a manifest, and not the manifest itself.
func namesManifest(n *tree.Node) bool {
	return n.Kind == tree.Scalar && !strings.Contains(strings.TrimSpace(n.Text), "\n")
}

const getCure = "give one autoscaler, as `kubectl get hpa.v2.autoscaling NAME -o yaml` prints it"

// translate returns the options that an autoscaler amounts to, or nil.
func (d *decoder) translate(root *tree.Node, own laneOptions) *tree.Node {
	version, spec := root.Get("apiVersion"), root.Get("spec")
	isOld := textOf(version) == "autoscaling/v1" || textOf(version) == "autoscaling/v2beta1"
	switch {
	case !isOld && textOf(version) != "autoscaling/v2" && textOf(version) != "autoscaling/v2beta2":
		d.fail(cmp.Or(version, root).Place, "the manifest's apiVersion is not autoscaling/v1 or autoscaling/v2", getCure)
	case spec.Get("maxReplicas") == nil:
		d.fail(cmp.Or(spec, root).Place, "the manifest has no spec.maxReplicas", getCure)
	default:
		d.dropUnknownKeys(root, "", "apiVersion", "kind", "metadata", "spec", "status")
		if isOld {
			d.upgradeSpec(root, textOf(version))
		} else if n := spec.Get(cpuPercentKey); n != nil { // ignoring it would run with the default target
			d.fail(n.Place, textOf(version)+" has no spec."+cpuPercentKey, "change apiVersion to autoscaling/v1, or give the target in spec.metrics")
			return nil
		}
		return d.translateSpec(spec, own)
	}
	return nil
}

func (d *decoder) translateSpec(spec *tree.Node, own laneOptions) *tree.Node {
	d.dropUnknownKeys(spec, "spec.", "scaleTargetRef", "minReplicas", "maxReplicas", "metrics", "behavior")
	options := &tree.Node{Kind: tree.Mapping, Place: spec.Place}
	for _, key := range []string{"minReplicas", "maxReplicas", "behavior"} {
		if n := spec.Get(key); n != nil {
			options.Put(key, n)
		}
	}
	if least := options.Get("minReplicas"); textOf(least) == "0" {
		removeKeys(options, "minReplicas")
		if !own.hasMinReplicas {
			d.fail(least.Place, "scaling to zero is not modelled", "add minReplicas: 1 to the lane, to run with at least one Pod")
		}
	}
	d.dropUnknownKeys(spec.Get("behavior"), "behavior.", "scaleUp", "scaleDown")
	for _, way := range []string{"scaleUp", "scaleDown"} {
		rules := spec.Get("behavior").Get(way)
		d.dropUnknownKeys(rules, way+".", "stabilizationWindowSeconds", "selectPolicy", "policies", "tolerance")
		if n := rules.Get("tolerance"); n != nil {
			var tolerance float64
			d.value(n, "tolerance", decl.Cores(&tolerance))
			n.Text = strconv.FormatFloat(tolerance, 'g', -1, 64)
		}
	}
	target, isValue := d.cpuTarget(spec.Get("metrics"), own)
	if target != nil {
		options.Put("target", target)
	}
	design := new(hpa.Design)
	d.value(options, "spec", decl.Mapping(design.Fields).Checked(func() *decl.Problem { return design.Role().Invalid }))
	if isValue { // after the check, which would ask for the request that only the lane has
		options.Put("targetType", scalarAt("AverageValue", target.Place))
	}
	return options
}

// dropUnknownKeys warns about a mapping's unknown keys, and removes them.
func (d *decoder) dropUnknownKeys(n *tree.Node, prefix string, known ...string) {
	if n == nil {
		return
	}
	n.Pairs = slices.DeleteFunc(n.Pairs, func(p tree.Pair) bool {
		if decl.Index(known, p.Key) >= 0 {
			return false
		}
		d.warn(p.Place, prefix+p.Key+" is not modelled", decl.SuggestOr(p.Key, known, "the run is as if it were not there"))
		return true
	})
}

// cpuTarget returns the lowest CPU target among the metrics, which decides the replica count, and whether it is an
// AverageValue. With no metrics, it returns the default.
func (d *decoder) cpuTarget(metrics *tree.Node, own laneOptions) (target *tree.Node, isValue bool) {
	var lowest float64
	var first *tree.Node // the first source of CPU
	var others []*tree.Node
	before := d.failures
	for _, m := range metrics.Each() {
		source := cmp.Or(m.Get("resource"), m.Get("containerResource"))
		if textOf(source.Get("name")) != "cpu" {
			others = append(others, m)
			continue
		}
		first = cmp.Or(first, source)
		switch container := source.Get("container"); {
		case textOf(container) != textOf(first.Get("container")) && !own.hasTarget:
			// Their utilizations differ, so the lowest target need not be the one that wins.
			d.fail(source.Place, "the manifest scales on the CPU of both "+describeCPU(first)+" and "+describeCPU(source)+", and a simulated Pod has one container",
				"add to the lane the target of the one that reaches it first, as in target: 50%, and give traffic.capacity for that one")
		case container != nil:
			d.warn(container.Place, "a simulated Pod has one container, which stands for "+container.Text, "give traffic.capacity and request for that container")
		}
		if percent, ok := d.utilization(source, own.request); ok && (target == nil || percent < lowest) {
			lowest, target = percent, scalarAt(strconv.FormatFloat(record.Tidy(percent), 'f', -1, 64)+"%", source.Place)
			isValue = nodeAt(source, "target.averageUtilization") == nil
		}
	}
	if d.failures == before {
		d.checkOtherMetrics(others, target, own)
	}
	return target, isValue
}

// checkOtherMetrics refuses metrics that are not simulated and would change the result, unless the lane has its
// own target. Memory beside CPU is accepted, because memory seldom follows the load, and CPU then decides the
// count.
func (d *decoder) checkOtherMetrics(metrics []*tree.Node, cpu *tree.Node, own laneOptions) {
	for _, m := range metrics {
		what := describeMetric(m) + " is not modelled"
		isMemory := textOf(cmp.Or(m.Get("resource"), m.Get("containerResource")).Get("name")) == "memory"
		switch {
		case own.hasTarget || isMemory && cpu != nil:
			d.warn(m.Place, what, "the run scales on CPU alone, as the real autoscaler does while this metric asks for fewer Pods")
		case cpu == nil:
			d.report(&d.errors, d.problem(m.Place, what+", and the manifest has none on CPU",
				"if it is proportional to each Pod's load, represent it with the lane's target and traffic's capacity"))
		default:
			d.report(&d.errors, d.problem(m.Place, what+", and the real autoscaler takes the largest count that any metric asks for",
				"add target: "+cpu.Text+" to the lane to scale on CPU alone, or the lower CPU utilization at which this metric reaches its target"))
		}
	}
}

func describeCPU(source *tree.Node) string {
	if container := source.Get("container"); container != nil {
		return "the container " + container.Text
	}
	return "the Pod"
}

func (d *decoder) utilization(source *tree.Node, request float64) (percent float64, ok bool) {
	target, before := source.Get("target"), d.failures
	switch share, value := target.Get("averageUtilization"), target.Get("averageValue"); {
	case share != nil:
		d.value(share, "averageUtilization", decl.Number(&percent, 1, 100_000))
	case value != nil && request > 0:
		d.value(value, "averageValue", decl.Cores(&percent))
		percent *= 100 / request
	case value != nil:
		d.fail(value.Place, "a target that is an AverageValue needs the Pods' CPU request", "add it to the lane, as in request: 500m")
	default:
		d.fail(cmp.Or(target, source).Place, "this metric has no averageUtilization or averageValue", getCure)
	}
	return percent, d.failures == before
}

func describeMetric(m *tree.Node) string {
	words := "the " + cmp.Or(textOf(m.Get("type")), "untyped") + " metric"
	for _, p := range m.Pairs {
		if name := cmp.Or(p.Value.Get("name"), nodeAt(p.Value, "metric.name"), p.Value.Get("metricName")); name != nil {
			return words + " " + name.Text
		}
	}
	return words
}
