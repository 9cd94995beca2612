package spec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/internal/pattern"
	"github.com/loopsim/loopsim/scenarios/internal/sheet"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
)

const autoscalerKind = "HorizontalPodAutoscaler"

var autoscalerKindLine = pattern.Lazy(`(?i)kind["']?\s*:\s*["']?` + autoscalerKind)

func mentionsAutoscaler(lines []string) bool {
	return slices.ContainsFunc(lines, autoscalerKindLine().MatchString)
}

// parseManifest reads a manifest from its text or its path, and returns the documents that may hold an autoscaler.
// The other documents are not parsed, so a chart's large CRDs do not count toward the limits.
func (d *decoder) parseManifest(scenario *decoder, given *tree.Node) (documents []*tree.Node, ok bool) {
	d.file += " (manifest)"
	data := []byte(given.Text)
	if namesManifest(given) {
		d.file, data, ok = scenario.readNamed(given, manifestKey)
		if !ok {
			return nil, false
		}
		scenario.manifests = append(scenario.manifests, d.file)
	}
	if len(data) > sheet.MaxBytes {
		d.fail(tree.Place{}, fmt.Sprintf("the manifest is past the limit of %d MiB", sheet.MaxBytes>>20), getCure)
		return nil, false
	}
	d.lines = tree.Lines(data)
	all := tree.Documents(d.lines)
	for _, document := range all {
		if len(all) > 1 && !mentionsAutoscaler(document.Lines) {
			continue
		}
		root, errs := document.Parse()
		for i := range errs {
			if strings.Contains(errs[i].Hint, "scenario") {
				errs[i].Hint = getCure
			}
			if slices.ContainsFunc(document.Lines, func(line string) bool { return strings.Contains(line, "{{") }) {
				errs[i].Hint = "if this is a chart's template, give the output of `helm template`"
			}
		}
		d.failAll(errs)
		if root == nil {
			return nil, false
		}
		documents = append(documents, root)
	}
	return documents, true
}

// autoscalersIn returns the autoscalers among some objects, and in the Lists among them.
func autoscalersIn(objects []*tree.Node) (found []*tree.Node) {
	for _, object := range objects {
		switch kind := textOf(object.Get("kind")); {
		case kind == autoscalerKind:
			found = append(found, object)
		case kind == autoscalerKind+"List":
			for _, item := range object.Get("items").Each() {
				if version := object.Get("apiVersion"); item.Get("apiVersion") == nil && version != nil { // the API server leaves it out of items
					item.Put("apiVersion", version)
				}
				found = append(found, item)
			}
		case strings.HasSuffix(kind, "List"):
			found = append(found, autoscalersIn(object.Get("items").Each())...)
		case object.Kind == tree.List:
			found = append(found, autoscalersIn(object.Items)...)
		}
	}
	return found
}

func objectName(object *tree.Node) string { return textOf(nodeAt(object, "metadata.name")) }

func namespacedName(object *tree.Node) string {
	return cmp.Or(textOf(nodeAt(object, "metadata.namespace")), "default") + "/" + objectName(object)
}

// pickAutoscaler returns the manifest's one autoscaler or the one that is asked for, or else nil.
// A problem with the choice is the scenario's, because the edit is made there.
func (d *decoder) pickAutoscaler(scenario *decoder, documents []*tree.Node, given, asked *tree.Node) *tree.Node {
	all := autoscalersIn(documents)
	if len(all) == 0 {
		at := tree.Place{Line: 1, Column: 1}
		if len(documents) > 0 {
			at = cmp.Or(documents[0].Get("kind"), documents[0]).Place
		}
		d.fail(at, "the manifest has no "+autoscalerKind, getCure+"; a chart may need its autoscaling turned on")
		return nil
	}
	matches := slices.DeleteFunc(slices.Clone(all), func(object *tree.Node) bool {
		return asked != nil && asked.Text != objectName(object) && asked.Text != namespacedName(object)
	})
	switch {
	case len(matches) == 1:
		return matches[0]
	case len(matches) == 0:
		scenario.fail(asked.Place, fmt.Sprintf("the manifest has no autoscaler named %q", asked.Text), "use "+decl.Or(autoscalerNames(all)))
	case len(autoscalerNames(matches)) == 1:
		d.fail(matches[1].Place, "the manifest has a second autoscaler named "+namespacedName(matches[1]), "remove one of them")
	default:
		scenario.fail(cmp.Or(asked, given).Place, fmt.Sprintf("the manifest has %d autoscalers to choose from", len(matches)),
			"pick one in the lane, with "+autoscalerKey+": "+decl.Or(autoscalerNames(matches)))
	}
	return nil
}

// autoscalerNames returns the distinct names of some autoscalers, with a namespace where a name is shared.
func autoscalerNames(objects []*tree.Node) []string {
	uses := map[string]int{}
	for _, object := range objects {
		uses[objectName(object)]++
	}
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = objectName(object)
		if uses[names[i]] != 1 || names[i] == "" {
			names[i] = namespacedName(object)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// isKubernetesManifest reports whether a file that was given as a scenario holds Kubernetes objects.
// It goes by the lines, because a chart's output may be too large to parse, and a template is not YAML.
func isKubernetesManifest(lines []string) bool {
	indent := "" // of the top-level keys
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" }); i >= 0 && strings.TrimSpace(lines[i]) == "{" && i+1 < len(lines) {
		indent = lines[i+1][:len(lines[i+1])-len(strings.TrimLeft(lines[i+1], " \t"))]
	}
	hasKey := func(key string) bool {
		return slices.ContainsFunc(lines, func(line string) bool {
			rest, ok := strings.CutPrefix(line, indent)
			first, _, _ := strings.Cut(rest, ":")
			return ok && strings.TrimLeft(strings.TrimRight(first, `" `), `{"`) == key
		})
	}
	return (hasKey("apiVersion") || hasKey("kind") && mentionsAutoscaler(lines)) && !slices.ContainsFunc(lines, func(line string) bool { return controllersKey().MatchString(line) })
}

var controllersKey = pattern.Lazy(`(?:^|["{,]\s*)controllers"?\s*:`)

// manifestAsScenario says how to use a Kubernetes manifest.
func manifestAsScenario(file string, lines []string) Problems {
	const what = "this is a Kubernetes manifest, not a scenario"
	if !mentionsAutoscaler(lines) {
		return Problems{{File: file, What: what, Hint: "loopsim reads only a " + autoscalerKind + " from a manifest, and this has none; `loopsim new FILE` writes a scenario to start from"}}
	}
	path := filepath.Base(file)
	if filepath.Ext(path) == "" { // standard input or a pipe
		path = "FILE"
	}
	return Problems{{File: file, What: what,
		Hint: fmt.Sprintf("to run its autoscaler, save this scenario in the same folder and run that: {duration: 10m, traffic: {rate: 200/s}, controllers: [{type: hpa, manifest: %q}]}", path)}}
}
