package spec

import (
	"cmp"

	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
)

// An autoscaler of autoscaling/v1 or v2beta1 carries the later fields in annotations, as JSON.
const annotationPrefix = "autoscaling.alpha.kubernetes.io/"

const cpuPercentKey = "targetCPUUtilizationPercentage"

// upgradeSpec rewrites the spec of such an autoscaler as that of autoscaling/v2, as the API server converts it.
func (d *decoder) upgradeSpec(root *tree.Node, version string) {
	spec := root.Get("spec")
	metrics := &tree.Node{Kind: tree.List, Place: spec.Place, Items: spec.Get("metrics").Each()}
	if version == "autoscaling/v1" {
		for _, key := range []string{"metrics", "behavior"} {
			if n := spec.Get(key); n != nil {
				d.fail(n.Place, "autoscaling/v1 has no spec."+key, "change apiVersion to autoscaling/v2")
			}
		}
		metrics.Items = d.annotation(root, "metrics").Each()
		if percent := spec.Get(cpuPercentKey); percent != nil {
			cpu := scalarAt("cpu", percent.Place)
			cpu.Wrap("name")
			cpu.Put("targetAverageUtilization", percent)
			cpu.Wrap("resource")
			metrics.Items = append(metrics.Items, cpu)
		}
		removeKeys(spec, cpuPercentKey)
	}
	for _, metric := range metrics.Items {
		upgradeTarget(cmp.Or(metric.Get("resource"), metric.Get("containerResource")))
	}
	spec.Put("metrics", metrics)
	if behavior := d.annotation(root, "behavior"); behavior != nil {
		spec.Put("behavior", behavior)
	}
}

// upgradeTarget moves a resource metric's target to where autoscaling/v2 has it.
func upgradeTarget(source *tree.Node) {
	key, value := "averageUtilization", source.Get("targetAverageUtilization")
	if value == nil {
		key, value = "averageValue", source.Get("targetAverageValue")
	}
	if value != nil {
		target := value.Clone()
		target.Wrap(key)
		source.Put("target", target)
	}
}

// annotation returns the JSON value of an annotation, or nil.
func (d *decoder) annotation(root *tree.Node, name string) *tree.Node {
	text := nodeAt(root, "metadata.annotations").Get(annotationPrefix + name)
	if text == nil {
		return nil
	}
	value, errs := tree.Parse(tree.Lines([]byte(text.Text)))
	if errs != nil || value.Kind != tree.Mapping && value.Kind != tree.List {
		d.fail(text.Place, "the annotation "+annotationPrefix+name+" is not a JSON object or list", getCure)
		return nil
	}
	value.MoveTo(text.Place)
	return value
}
