package spec

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/loopsim/loopsim/controllers/star"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	scriptExtension    = ".star"
	fileKey, sourceKey = "file", "source"
)

// Script is a controller in Starlark, given apart from a scenario.
type Script struct {
	// File is its name in messages, and its stem is that of its lane.
	File string
	// Data is its text, as a file would hold it. If nil, File is read.
	Data []byte
	// Lane, unless empty, names its lane in place of that stem.
	Lane string
}

// IsScript reports whether a file's name is that of a script.
func IsScript(file string) bool { return strings.EqualFold(path.Ext(file), scriptExtension) }

// CheckScript compiles a controller or an invariant without a scenario. An error is always [Problems].
func CheckScript(s Script) error {
	var problems Problems
	for _, f := range star.Check(s.File, scriptOf(s.Data), catalog.Bindings()) {
		problems = append(problems, scriptProblem(f))
	}
	if problems != nil {
		return problems
	}
	return nil
}

// scriptOf returns the text of a script file in any encoding, with its line numbers unchanged. It removes trailing
// spaces, because a YAML block could not keep them all.
func scriptOf(data []byte) string {
	lines := tree.Lines(data)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t\u00a0")
		if strings.HasPrefix(line, "```") { // the fence of a block copied from Markdown
			lines[i] = ""
		}
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n") + "\n"
}

func scriptProblem(f *record.Failure) Problem {
	at := f.Innermost()
	return Problem{File: at.File, Line: at.Line, Column: at.Column, Source: at.Source, What: f.What, Hint: cmp.Or(f.Hint, "this is in the script's top level, which runs when it is read")}
}

func scriptFields() []decl.Field {
	return []decl.Field{
		decl.Option(fileKey, decl.Text(new(string)), "", "The script's path, relative to the scenario's folder. A path that ends in .star can be given instead of the mapping, and its stem is then the lane's name."),
		decl.Option(sourceKey, decl.Text(new(string)), "", "The script's source, instead of a file. If both are given, file is only its name in messages."),
	}
}

// stem returns the name of a lane that is named for a file.
func stem(file string) string {
	base := path.Base(strings.ReplaceAll(file, `\`, "/"))
	return cmp.Or(strings.ReplaceAll(strings.TrimSuffix(base, path.Ext(base)), ".", "-"), catalog.Script)
}

// expandScript gives a script controller the type and the name that its file implies.
func expandScript(n *tree.Node) {
	if n.Kind == tree.Scalar && IsScript(n.Text) {
		n.Wrap(fileKey)
	}
	file := n.Get(fileKey)
	if n.Get("type") == nil && (file != nil || n.Get(sourceKey) != nil) {
		n.Put("type", scalarAt(catalog.Script, n.Place))
	}
	if file != nil && n.Get("name") == nil && isScript(n) {
		n.Put("name", scalarAt(stem(file.Text), file.Place))
	}
}

func isScript(n *tree.Node) bool {
	return decl.Same(textOf(n.Get("type")), catalog.Script) || n.Kind == tree.Scalar && decl.Same(n.Text, catalog.Script)
}

// controllerNodes returns all of a document's controllers, those alongside too.
func controllerNodes(root *tree.Node) []*tree.Node {
	all := slices.Concat(root.Get("controllers").Each(), root.Get("alongside").Each())
	for _, lane := range root.Get("controllers").Each() {
		all = append(all, lane.Get("alongside").Each()...)
	}
	return all
}

// with applies --with. Each script replaces the script of the same name and any copies of its file, or else gets a
// new lane.
func (d *decoder) with(root *tree.Node, scripts []Script) {
	for _, n := range controllerNodes(root) {
		expandScript(n)
	}
	var names []string
	for _, s := range scripts {
		at, lanes := tree.Place{Flag: "--with " + s.File}, root.Get("controllers").Each()
		name, copies := cmp.Or(s.Lane, stem(s.File)), copiesOf(root, s.File)
		for _, n := range copies {
			useScript(n, s, at)
		}
		named := func(n *tree.Node) bool { return decl.Same(itemName(n), name) }
		if i := slices.IndexFunc(lanes, named); i >= 0 && !isScript(lanes[i]) { // as a twin of a built-in one is
			name += "-" + catalog.Script
		}
		if decl.Index(names, name) >= 0 {
			d.fail(at, fmt.Sprintf("two scripts would be the lane %q", name), "rename one of the files")
			continue
		}
		names = append(names, name)
		lane := &tree.Node{Kind: tree.Mapping, Place: at}
		if i := slices.IndexFunc(lanes, named); i >= 0 && isScript(lanes[i]) {
			lane = lanes[i]
			if lane.Kind == tree.Scalar {
				lane.Wrap("type")
			}
		} else if len(copies) > 0 {
			continue
		} else {
			lane.Put("name", scalarAt(name, at))
			lane.Put("type", scalarAt(catalog.Script, at))
			root.Put("controllers", &tree.Node{Kind: tree.List, Place: cmp.Or(root.Get("controllers"), lane).Place, Items: append(lanes, lane)})
		}
		useScript(lane, s, at)
	}
}

// copiesOf returns the controllers that hold a copy of a file, as those of a saved scenario do.
func copiesOf(root *tree.Node, file string) []*tree.Node {
	return slices.DeleteFunc(controllerNodes(root), func(n *tree.Node) bool {
		return !isScript(n) || n.Get(sourceKey) == nil || filepath.Clean(textOf(n.Get(fileKey))) != filepath.Clean(file)
	})
}

func useScript(n *tree.Node, s Script, at tree.Place) {
	removeKeys(n, sourceKey)
	n.Put(fileKey, scalarAt(s.File, at))
	if s.Data != nil {
		n.Put(sourceKey, scalarAt(scriptOf(s.Data), at))
	}
}

// scripts caches the scripts that have been read and compiled, so that every point of a sweep shares them. It is
// safe for concurrent use.
type scripts struct{ texts, programs sync.Map }

type scriptText struct{ path, text string }

// scriptText returns the script of a controller or an invariant, and puts its text in the document, so
// that the resolved scenario needs no file. It reports false if something is wrong.
func (d *decoder) scriptText(n *tree.Node, name string) (scriptText, bool) {
	if d.scripts == nil {
		d.scripts = new(scripts)
	}
	file, source := n.Get(fileKey), n.Get(sourceKey)
	var s scriptText
	switch {
	case file == nil && source == nil:
		d.fail(n.Place, "this script has no file", "add file: with its path, or source: with its text")
		return s, false
	case file != nil && file.Kind != tree.Scalar || source != nil && source.Kind != tree.Scalar:
		return s, false // which its declaration reports
	case source == nil || file != nil && strings.HasPrefix(file.Flag, "--set") && file.Flag != source.Flag:
		var ok bool
		s, ok = d.readScript(file)
		if !ok {
			return s, false
		}
		file.Text = s.path
		n.Put(sourceKey, scalarAt(s.text, file.Place))
	case file == nil:
		s = scriptText{name + scriptExtension, source.Text}
	default:
		s = scriptText{file.Text, source.Text}
	}
	return s, true
}

// script compiles a controller's script. It returns nil if something is wrong.
func (d *decoder) script(n *tree.Node) *star.Program {
	s, ok := d.scriptText(n, itemName(n))
	if !ok {
		return nil
	}
	if known, ok := d.scripts.programs.Load(s); ok && d.declared == nil {
		return known.(*star.Program)
	}
	program, failures := star.Compile(s.path, s.text, catalog.Bindings(), d.declared...)
	for _, f := range failures {
		d.addError(scriptProblem(f))
	}
	if program != nil && program.Overrun != nil { // which is for the run to report, as a limit
		d.report(&d.warnings, scriptProblem(program.Overrun))
	}
	if program != nil && d.declared == nil { // declared kinds belong to one reading of the scenario
		d.scripts.programs.Store(s, program)
	}
	return program
}

func (d *decoder) readScript(file *tree.Node) (scriptText, bool) {
	key := scriptText{file.Flag, file.Text}
	known, ok := d.scripts.texts.Load(key)
	if !ok {
		path, data, ok := d.readNamed(file, catalog.Script)
		if !ok {
			return scriptText{}, false
		}
		known, _ = d.scripts.texts.LoadOrStore(key, scriptText{path, scriptOf(data)})
	}
	s := known.(scriptText)
	d.manifests = append(d.manifests, s.path)
	return s, true
}

// ScriptTopics documents the script API.
func ScriptTopics() []Topic {
	parts := catalog.Bindings()
	return withPaths("", []Topic{
		{Name: "ctx", Topics: entryTopics(star.Members(parts)),
			Doc: "The first argument of a script's def reconcile(ctx, key). A reconcile returns nothing, an error or a requeue. A call with a result returns the result and an error, one of which is None; " +
				`a call with no result returns an error or None. Times are seconds, or text such as "30s". See also controller, kinds and values. ` + star.Limits()},
		{Name: "controller", Topics: fieldTopics(star.Settings(parts)),
			Doc: `A script's settings, given in one call at its top level: controller(resync = "30s", owns = ["Pod", "Service"]). A mapping is a dict, or True for its defaults. A lane can override the settings from reads to predicate.`},
		{Name: "kinds", Topics: entryTopics(star.Kinds()), Doc: "The kinds that a script can read and write, with their fields, and what ctx.new returns for each in a cluster named db. Sizes are in bytes, and times in seconds."},
		{Name: "world", Topics: entryTopics(star.World()), Doc: "The argument of an invariant's def check(world): the objects in the API server, read-only, with no delay and no errors. It has the same limits as a reconcile."},
		{Name: "values", Topics: entryTopics(star.Values(parts)), Doc: "The other values that a script receives, with their fields."},
	})
}

func entryTopics(entries []star.Entry) []Topic {
	topics := make([]Topic, len(entries))
	for i, e := range entries {
		topics[i] = Topic{Name: e.Name, Doc: e.Doc, Form: e.Form, Topics: entryTopics(e.Entries)}
	}
	return topics
}
