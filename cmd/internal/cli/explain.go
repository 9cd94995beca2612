package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
)

func newExplain() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [PATH]",
		Short: "Describe a key, controller type, action or metric",
		Long: `Describe a key, controller type, action, signal, metric or invariant. PATH is a
path as in --set, or just its last part. With no PATH, list the top level.`,
		Example: `  loopsim explain
  loopsim explain api.watchDelay
  loopsim explain cached.guard
  loopsim explain dropEvents
  loopsim explain replicas.overshoot
  loopsim explain ctx`,
		Args:              argCount(0, 1, "one path, such as api.watchDelay"),
		ValidArgsFunction: completeTopic,
		RunE: func(cmd *cobra.Command, args []string) error {
			p := term.NewPage(cmd.OutOrStdout())
			if len(args) == 0 {
				explainAll(p)
			} else if err := explain(p, args[0]); err != nil {
				return err
			}
			return p.Flush()
		},
	}
}

func scenarioTopics() []spec.Topic {
	return spec.Flatten(slices.Concat(spec.Outline(), spec.Results(), spec.Types()))
}

func allTopics() []spec.Topic { return append(scenarioTopics(), spec.Flatten(spec.ScriptTopics())...) }

func explainAll(p *term.Page) {
	p.Line(p.Paint(term.Bold, "The keys of a scenario"))
	listTopics(p, spec.Outline())
	p.Heading("What is measured")
	listTopics(p, spec.Results())
	p.Heading("Scripts")
	p.Para(2, term.Plain, "ctx, controller, kinds and values describe the API for your own controllers.")
	p.Line()
	p.Line("Run `loopsim explain NAME` for details of any of these.")
}

// findTopics returns the topics whose path ends with the given path. A path through a lane or entry that the user
// named is matched by the keys after that name.
func findTopics(path string) []spec.Topic {
	switch decl.Fold(path) {
	case "actions", "faults":
		path = "timeline"
	case "types", "lanes":
		path = "controllers"
	}
	all, keys := scenarioTopics(), strings.Split(decl.Fold(path), ".")
	scripts := spec.Flatten(spec.ScriptTopics())
	if i := slices.IndexFunc(scripts, func(t spec.Topic) bool { return decl.Same(t.Path, path) }); i >= 0 {
		return scripts[i : i+1]
	}
	if len(keys) > 2 && slices.Contains([]string{"controllers", "alongside", "timeline", "expect"}, keys[0]) {
		if found := endingIn(all, strings.Join(keys, ".")); found != nil {
			return found
		}
		keys = keys[2:]
	}
	if len(keys) > 2 && (keys[0] == "load" || keys[0] == "observed") {
		keys = append([]string{spec.CSVTopic().Name}, keys[2:]...)
	}
	if len(keys) > 1 && keys[0] == "override" {
		keys = keys[1:]
	}
	// Script topics are searched last, because many of them have the same names as scenario keys.
	if found := endingIn(all, strings.Join(keys, ".")); found != nil {
		return found
	}
	return endingIn(scripts, strings.Join(keys, "."))
}

func endingIn(topics []spec.Topic, end string) []spec.Topic {
	var found []spec.Topic
	for _, t := range topics {
		// observed has a key for every signal, which would only repeat the signal's own topic.
		if strings.HasPrefix(t.Path, "observed.") && !strings.HasPrefix(end, "observed.") {
			continue
		}
		if strings.HasSuffix("."+decl.Fold(t.Path), "."+end) {
			found = append(found, t)
		}
	}
	return found
}

func nearestTopic(path string, topics []spec.Topic) string {
	names := make([]string, len(topics))
	for i, t := range topics {
		keys := strings.Split(t.Path, ".")
		names[i] = strings.Join(keys[max(len(keys)-1-strings.Count(path, "."), 0):], ".")
	}
	return decl.Nearest(path, names)
}

func explain(p *term.Page, path string) error {
	found := findTopics(path)
	if found == nil {
		hint := "`loopsim explain` lists the top level"
		if near := cmp.Or(nearestTopic(path, scenarioTopics()), nearestTopic(path, allTopics())); near != "" {
			hint = "did you mean " + near + "?"
		}
		return fmt.Errorf("unknown name %q: %s", path, hint)
	}
	for len(found) > 0 { // one option of several types is explained once
		t := found[0]
		var paths []string
		found = slices.DeleteFunc(found, func(other spec.Topic) bool {
			if other.Doc == t.Doc {
				paths = append(paths, other.Path)
			}
			return other.Doc == t.Doc
		})
		explainTopic(p, t, paths)
		if len(found) > 0 {
			p.Line()
		}
	}
	return nil
}

func explainTopic(p *term.Page, t spec.Topic, paths []string) {
	p.Para(0, term.Bold, strings.Join(paths, ", "))
	if facts := t.Facts(); facts != "" {
		p.Para(2, term.Dim, facts)
	}
	p.Para(2, term.Plain, t.Doc)
	if strings.HasPrefix(t.Takes, "delay") {
		p.Para(2, term.Plain, spec.DelayTopic().Doc)
	}
	if csv := spec.CSVTopic(); t.Takes == csv.Name {
		p.Para(2, term.Plain, csv.Doc)
		t.Topics = csv.Topics
	}
	keys := slices.DeleteFunc(slices.Clone(t.Topics), func(t spec.Topic) bool { return t.Variant })
	if root, _, _ := strings.Cut(t.Path, "."); len(keys) > 0 && slices.Contains([]string{"ctx", "kinds", "values"}, root) {
		listMembers(p, keys, root)
	} else if len(keys) > 0 {
		p.Line()
		listTopics(p, keys)
	}
	if variants := t.Topics[len(keys):]; len(variants) > 0 {
		p.Heading("One of")
		listTopics(p, variants)
	}
}

func listTopics(p *term.Page, topics []spec.Topic) {
	width := 0
	for _, t := range topics {
		width = max(width, len(t.Name))
	}
	for _, t := range topics {
		p.Hang("  "+p.Paint(term.Accent, term.Left(t.Name, width))+"  ", width+4, term.Plain, t.Doc)
		if t.Default != "" || t.Required {
			p.Para(width+4, term.Dim, "("+t.Facts()+")")
		}
	}
}

// listMembers lists the members of the script API under root, recursively.
func listMembers(p *term.Page, topics []spec.Topic, root string) {
	for _, t := range topics {
		head, form := strings.TrimPrefix(t.Path, root+"."), t.Form
		if root == "ctx" {
			head, form = t.Path+strings.TrimPrefix(t.Form, t.Name), ""
		}
		p.Line()
		p.Hang("  ", 6, term.Accent, head)
		for _, text := range []string{form, t.Doc} {
			if text != "" {
				p.Para(4, term.Plain, text)
			}
		}
		listMembers(p, t.Topics, root)
	}
}

func completeTopic(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var matches []cobra.Completion
	for _, t := range allTopics() {
		if strings.HasPrefix(t.Path, typed) && strings.Count(t.Path, ".") == strings.Count(typed, ".") {
			matches = append(matches, t.Path)
		}
	}
	return matches, cobra.ShellCompDirectiveNoFileComp
}
