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
		decl.Option(manifestKey, apart("path or manifest"), "",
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
	var request float64
	if n := lane.Get(requestKey); n != nil {
		d.value(n, requestKey, decl.Cores(&request))
	}
	// Problems are the manifest's own, if it has lines of its own.
	reader, documents, ok := &decoder{file: d.file, lines: d.lines}, []*tree.Node{given}, true
	if given.Kind == tree.Scalar {
		documents, ok = reader.parseManifest(d, given)
	}
	var root, options *tree.Node
	if ok {
		root = reader.pickAutoscaler(d, documents, given, asked)
	}
	if root != nil {
		options = reader.translate(root, request)
	}
	for _, p := range reader.warnings {
		d.report(&d.warnings, p)
	}
	for _, p := range reader.errors {
		d.failures++
		d.report(&d.errors, p)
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

func removeKeys(mapping *tree.Node, keys ...string) {
	mapping.Pairs = slices.DeleteFunc(mapping.Pairs, func(p tree.Pair) bool { return decl.Index(keys, p.Key) >= 0 })
}

// namesManifest tells the path of a manifest from the manifest itself.
func namesManifest(n *tree.Node) bool {
	return n.Kind == tree.Scalar && !strings.Contains(strings.TrimSpace(n.Text), "\n")
}

const getCure = "give one autoscaler, as `kubectl get hpa.v2.autoscaling NAME -o yaml` prints it"

func textOf(n *tree.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}

// translate returns the options that an autoscaler amounts to, or nil.
func (d *decoder) translate(root *tree.Node, request float64) *tree.Node {
	version, spec := root.Get("apiVersion"), root.Get("spec")
	isOld := textOf(version) == "autoscaling/v1" || textOf(version) == "autoscaling/v2beta1"
	switch {
	case !isOld && textOf(version) != "autoscaling/v2" && textOf(version) != "autoscaling/v2beta2":
		d.fail(cmp.Or(version, root).Place, "the manifest's apiVersion is not autoscaling/v1 or autoscaling/v2", getCure)
	case spec.Get("maxReplicas") == nil:
		d.fail(cmp.Or(spec, root).Place, "the manifest has no spec.maxReplicas", getCure)
	default:
		d.nameUnknown(root, "", "apiVersion", "kind", "metadata", "spec", "status")
		if isOld {
			d.upgradeSpec(root, textOf(version))
		} else if n := spec.Get(cpuPercentKey); n != nil { // ignoring it would run with the default target
			d.fail(n.Place, textOf(version)+" has no spec."+cpuPercentKey, "change apiVersion to autoscaling/v1, or give the target in spec.metrics")
			return nil
		}
		return d.translateSpec(spec, request)
	}
	return nil
}

func (d *decoder) translateSpec(spec *tree.Node, request float64) *tree.Node {
	d.nameUnknown(spec, "spec.", "scaleTargetRef", "minReplicas", "maxReplicas", "metrics", "behavior")
	options := &tree.Node{Kind: tree.Mapping, Place: spec.Place}
	for _, key := range []string{"minReplicas", "maxReplicas", "behavior"} {
		if n := spec.Get(key); n != nil {
			options.Put(key, n)
		}
	}
	if least := options.Get("minReplicas"); textOf(least) == "0" {
		d.warn(least.Place, "scaling to zero is not modelled, so minReplicas is taken as 1", "it needs a metric that a Pod does not give")
		least.Text = "1"
	}
	d.nameUnknown(spec.Get("behavior"), "behavior.", "scaleUp", "scaleDown")
	for _, way := range []string{"scaleUp", "scaleDown"} {
		rules := spec.Get("behavior").Get(way)
		d.nameUnknown(rules, way+".", "stabilizationWindowSeconds", "selectPolicy", "policies", "tolerance")
		if n := rules.Get("tolerance"); n != nil {
			var tolerance float64
			d.value(n, "tolerance", decl.Cores(&tolerance))
			n.Text = strconv.FormatFloat(tolerance, 'g', -1, 64)
		}
	}
	target, isValue := d.cpuTarget(spec.Get("metrics"), request)
	if target != nil {
		options.Put("target", target)
	}
	design := new(hpa.Design)
	d.value(options, "spec", decl.Mapping(design.Fields).Checked(func() *decl.Problem { return design.Role().Invalid }))
	if isValue { // after the check, which would ask for the request that only the lane has
		options.Put("targetType", &tree.Node{Kind: tree.Scalar, Place: target.Place, Text: "AverageValue"})
	}
	return options
}

// nameUnknown warns of a mapping's keys that are none of those known, and removes them.
func (d *decoder) nameUnknown(n *tree.Node, prefix string, known ...string) {
	if n == nil {
		return
	}
	n.Pairs = slices.DeleteFunc(n.Pairs, func(p tree.Pair) bool {
		if decl.Index(known, p.Key) >= 0 {
			return false
		}
		cure := "the run is as if it were not there"
		if near := decl.Nearest(p.Key, known); near != "" {
			cure = "did you mean " + near + "?"
		}
		d.warn(p.Place, prefix+p.Key+" is not modelled", cure)
		return true
	})
}

// cpuTarget returns the lowest of the metrics' targets for CPU, which is the one
// that wins, and whether it is an AverageValue. It names each other metric. With no metrics, the default holds.
func (d *decoder) cpuTarget(metrics *tree.Node, request float64) (target *tree.Node, isValue bool) {
	var lowest float64
	var others []*tree.Node
	before := d.failures
	for _, m := range metrics.Each() {
		source := cmp.Or(m.Get("resource"), m.Get("containerResource"))
		if textOf(source.Get("name")) != "cpu" {
			others = append(others, m)
			continue
		}
		if container := source.Get("container"); container != nil {
			d.warn(container.Place, "containers are not modelled, so the CPU of "+container.Text+" is taken as the Pod's", "give traffic.capacity for that container")
		}
		if percent, ok := d.utilization(source, request); ok && (target == nil || percent < lowest) {
			lowest, target = percent, &tree.Node{Kind: tree.Scalar, Place: source.Place, Text: strconv.FormatFloat(record.Tidy(percent), 'f', -1, 64) + "%"}
			isValue = nodeAt(source, "target.averageUtilization") == nil
		}
	}
	for _, m := range others {
		what := describeMetric(m) + " is not modelled"
		if target == nil && d.failures == before {
			d.report(&d.errors, d.problem(m.Place, what+", and the manifest has none on CPU",
				"if it is in proportion to each Pod's load, leave the manifest's metrics out, and give the lane a target and traffic a capacity that stand for it"))
		} else {
			d.warn(m.Place, what, "the run scales on CPU alone; the real autoscaler takes the largest count that any metric asks for")
		}
	}
	return target, isValue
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
