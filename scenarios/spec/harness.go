package spec

import (
	"slices"
	"strconv"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// Harness is a scenario for a real reconciler. The controller, the objects and their edits
// are the test's, so it has only the delays and the faults.
type Harness struct {
	Title    string
	Seed     uint64
	Duration time.Duration
	API      kube.Config
	// Nodes has the options that a file may set. With NoScheduler there is no cluster behind the API server.
	Nodes    nodes.Config
	Timeline []Entry

	root *tree.Node
}

func (h *Harness) fields(kinds []*kube.Kind) []decl.Field {
	return []decl.Field{
		decl.Option("version", decl.Count(new(int), 1, Version).Where(knownVersion), "1", ""),
		decl.Option("name", decl.Text(new(string)), "", ""),
		decl.Option("title", decl.Text(&h.Title), "", ""),
		decl.Option("seed", decl.Seed(&h.Seed), "", ""),
		decl.Option("duration", decl.Period(&h.Duration), "", ""),
		decl.Section("api", decl.Mapping(func() []decl.Field { return h.API.Fields(kinds) }), ""),
		decl.Section("plant", decl.Mapping(func() []decl.Field {
			fields := h.Nodes.SharedFields()
			for i := range fields {
				fields[i].Default = "" // the test has given its own
			}
			return fields
		}), ""),
		decl.Option("timeline", decodedSeparately("list of entries"), "", ""),
	}
}

// Read merges a file into a harness: its settings replace the harness's, and its entries are appended. The file
// may name any of the given kinds. An error is always [Problems].
func (h *Harness) Read(file string, data []byte, kinds []*kube.Kind) error {
	_, err := read(&decoder{file: file, kinds: kinds, clock: new(clock)}, data, func(d *decoder, root *tree.Node) {
		removeExtensionKeys(root)
		if !d.fits(root) {
			return
		}
		fields := h.fields(kinds)
		if root.Find("api") == nil { // or its defaults would be stored
			fields = slices.DeleteFunc(fields, func(f decl.Field) bool { return f.Name == "api" })
		}
		d.mapping(root, "a scenario for a real reconciler", fields, func(key string) string {
			if decl.Index(decl.FieldNames(new(Scenario).fields(new(World))), key) >= 0 {
				return "remove it: the controller, its objects and what must hold are given in Go"
			}
			return ""
		})
		for _, e := range d.timeline(root.Get("timeline"), &Scenario{Duration: h.Duration}) {
			e.Lanes = nil // there is only one
			if problem := h.checkAction(e.Action); problem != nil {
				problem.What = e.ActionName + " does not apply: " + problem.What
				d.failIn(e.options, problem)
			}
			h.Timeline = append(h.Timeline, e)
		}
		h.keep(root)
	})
	return err
}

// checkAction says why an action on Pods or nodes cannot work in this test, or returns nil.
func (h *Harness) checkAction(a plant.Action) *decl.Problem {
	switch {
	case !plant.OnPlant(a):
		return nil
	case h.Nodes.NoScheduler:
		return &decl.Problem{What: "this test has no Nodes and no kubelets", Hint: "remove APIOnly and scheduleTime: never, or edit the objects in a Step"}
	case !plant.HitsAll(a):
		return &decl.Problem{Key: "clusters", What: "a real reconciler has no fleet", Hint: "remove clusters, and pick Pods by a label, as in target: app=db"}
	default:
		return nil
	}
}

// keep adds a file's settings to what [Harness.File] writes.
func (h *Harness) keep(root *tree.Node) {
	if h.root == nil {
		h.root = &tree.Node{Kind: tree.Mapping}
	}
	for _, p := range root.Pairs {
		if p.Key != "timeline" {
			h.root.Put(p.Key, p.Value)
		}
	}
}

// File returns a scenario file with everything that has been read, and the given faults.
func (h *Harness) File(preface string, faults []Timed, comments []string) string {
	root := &tree.Node{Kind: tree.Mapping}
	if h.root != nil {
		root = h.root.Clone()
	}
	var own []*tree.Node
	for i := range h.Timeline {
		own = append(own, h.Timeline[i].node)
	}
	root.Put("seed", scalar(strconv.FormatUint(h.Seed, 10)))
	root.Put("duration", scalar(decl.FormatDuration(h.Duration)))
	return comment("", preface) + root.YAML() + timelineText(own, faults, comments, freeNames(h.Timeline, len(faults)))
}
