package deck

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
)

// maxCodeLines is the length of the longest excerpt. No more would fit on a slide.
const maxCodeLines = 30

// code is a listing: a text, or excerpts of source files. Excerpts are found by their text, so they follow the source
// as it is edited. Where a key is a list, each excerpt takes its own item, or else the last.
type code struct {
	label, text              string
	sources, files, from, to []string
	lines                    []int

	listing *plots.Listing
}

func (c *code) declare() decl.Type {
	count := func(p *int) decl.Type { return decl.Count(p, 1, maxCodeLines) }
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("label", decl.Text(&c.label), "", "A few words above the code."),
			decl.Option("text", decl.Text(&c.text), "", "The code itself. It can stand for the whole mapping."),
			decl.Option("file", decl.List(&c.files, decl.Text), "", "A file of yours to take the code from."),
			decl.Option("source", decl.List(&c.sources, decl.Text), "", "A built-in controller's file to take it from, such as level.go. The stepper's s shows their names."),
			decl.Option("from", decl.List(&c.from, decl.Text), "", "Text in the first line to take. With a list, here or in the other keys, the listing has several excerpts."),
			decl.Option("to", decl.List(&c.to, decl.Text), "", "Text in the last line to take."),
			decl.Option("lines", decl.List(&c.lines, count), "", "How many lines to take, in place of to."),
		}
	}).Short("text")
}

func (c *code) isGiven() bool { return c.text != "" || len(c.sources)+len(c.files) > 0 }

// nth returns an item of a list, or else its last, or else the zero value.
func nth[T any](list []T, n int) (item T) {
	if len(list) == 0 {
		return item
	}
	return list[min(n, len(list)-1)]
}

// loadCode makes a listing, or reports why it cannot.
func (d *Deck) loadCode(c *code, place spec.Value) {
	if !place.IsGiven() {
		return
	}
	if len(slices.DeleteFunc([]int{len(c.text), len(c.sources), len(c.files)}, func(n int) bool { return n == 0 })) != 1 {
		place.Fail("code comes from exactly one of text, file and source", "give one of those keys")
		return
	}
	c.listing = &plots.Listing{Label: c.label, Code: strings.TrimRight(c.text, "\n")}
	var excerpts []string
	for n := 0; c.text == "" && n < min(max(len(c.sources), len(c.files), len(c.from)), maxCodeLines); n++ {
		var source string
		name := nth(c.sources, n)
		if len(c.files) > 0 {
			var data []byte
			name, data, _ = d.readFile(nth(place.Key("file").Items(), n))
			source = spec.Decode(data)
		} else {
			source = controllers.Source(name)
			if source == "" {
				nth(place.Key("source").Items(), n).Fail(fmt.Sprintf("no built-in controller has the file %q", name), "name one such as level.go, as the stepper shows them under s; or use file for one of your own")
			}
		}
		if source == "" {
			continue
		}
		excerpt, key, problem := c.excerpt(source, n)
		if problem != "" {
			place.Key(key).Fail(name+" "+problem, "give from some text that is in the first line to show, and give to or lines")
		}
		extension := strings.TrimPrefix(filepath.Ext(name), ".")
		excerpts, c.listing.Language = append(excerpts, excerpt), map[string]string{"go": "go", "star": "python", "py": "python", "yaml": "yaml"}[extension]
	}
	c.listing.Code = cmp.Or(c.listing.Code, joinExcerpts(excerpts))
}

// joinExcerpts puts a line of dots between excerpts, and after the last if it stops inside a block.
func joinExcerpts(excerpts []string) string {
	text := strings.Join(excerpts, "\n...\n")
	if last := nth(excerpts, len(excerpts)); strings.Count(last, "{") > strings.Count(last, "}") {
		text += "\n..."
	}
	return text
}

// excerpt returns the nth excerpt of a source, or the key at fault and what is wrong.
func (c *code) excerpt(source string, n int) (text, key, problem string) {
	lines := strings.Split(strings.TrimRight(source, "\n"), "\n")
	holding := func(text string) int {
		return slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) })
	}
	first := holding(nth(c.from, n))
	if first < 0 {
		return "", "from", fmt.Sprintf("has no line with %q", nth(c.from, n))
	}
	lines = lines[first:]
	length := min(cmp.Or(nth(c.lines, n), len(lines)), len(lines))
	if to := nth(c.to, n); to != "" {
		length = holding(to) + 1
	}
	switch {
	case length == 0:
		return "", "to", fmt.Sprintf("has no later line with %q", nth(c.to, n))
	case length > maxCodeLines:
		return "", "from", fmt.Sprintf("gives %d lines, past the limit of %d", length, maxCodeLines)
	}
	return unindent(lines[:length]), "", ""
}

// unindent removes the indentation that all the lines share.
func unindent(lines []string) string {
	shared := len(slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) }))
	for _, line := range lines {
		if text := strings.TrimLeft(line, " \t"); text != "" {
			shared = min(shared, len(line)-len(text))
		}
	}
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = line[min(shared, len(line)):]
	}
	return strings.Join(out, "\n")
}
