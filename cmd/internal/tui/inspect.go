package tui

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
	"github.com/loopsim/loopsim/sim/record/why"
)

func (m *model) showLesson() {
	if m.quiz.hides() {
		m.notice = "The text has the answers: finish the quiz first."
		return
	}
	m.page(cmp.Or(m.Title, m.Name), func(width int) []term.Line {
		return term.Markdown(cmp.Or(m.Lesson, "This scenario has no lesson text."), width)
	})
}

func (m *model) showSource() {
	k := m.selected()
	var lines []term.Line
	for _, name := range k.Loop.Source {
		// What comes before the first comment is only the imports.
		_, code, found := strings.Cut(controllers.Source(name), "\n// ")
		if !found {
			continue
		}
		lines = append(lines, term.Line{Style: term.Accent, Text: "controllers/" + name}, term.Line{})
		for line := range strings.SplitSeq("// "+code, "\n") {
			comment := strings.HasPrefix(strings.TrimSpace(line), "//")
			lines = append(lines, term.Line{Style: pick(comment, term.Dim, term.Plain), Text: strings.ReplaceAll(line, "\t", "  ")})
		}
	}
	if lines == nil {
		m.notice = "The source of " + k.Name + " is not in this loopsim."
		return
	}
	m.page("The source of "+k.Name, func(width int) []term.Line { return fold(lines, width) })
}

// fold breaks the lines that are too long for a width, indenting what is left.
func fold(lines []term.Line, width int) []term.Line {
	var folded []term.Line
	for _, line := range lines {
		for term.Width(line.Text) > width {
			head, _ := term.Cut(line.Text, width)
			if space := strings.LastIndexByte(head, ' '); space > width/2 {
				head = head[:space]
			}
			folded = append(folded, term.Line{Style: line.Style, Text: head})
			line.Text = "      " + line.Text[len(head):]
		}
		folded = append(folded, line)
	}
	return folded
}

func (m *model) showWhy() {
	k, e := m.selected(), m.current()
	var answers []why.Explanation
	if e != nil {
		answers = why.Event(m.Recording, k.Lane, e)
	}
	for _, x := range why.Gap(m.Recording, k.Lane, record.ID(k.Position(m.cursor)), min(m.cursor.At, k.End)) {
		said := func(y why.Explanation) bool { return y.Question == x.Question || x.IsPartOf(y) }
		if !slices.ContainsFunc(answers, said) {
			answers = append(answers, x)
		}
	}
	if answers == nil {
		m.notice = "Nothing has happened yet."
		return
	}
	m.page("Why, in "+k.Name, func(width int) []term.Line {
		var lines []term.Line
		for _, x := range answers {
			lines = append(lines, term.Paragraph(term.Accent, x.Question, 0, width)...)
			margin := x.TimeWidth(m.Clock) + 2
			for _, link := range x.Links {
				text := term.Paragraph(term.Plain, link.Text, margin+2, width)
				text[0].Text = term.Right(link.At.Stamp(), margin) + text[0].Text[margin:]
				lines = append(lines, text...)
			}
			lines = append(lines, term.Line{})
		}
		return lines
	})
}

func (m *model) pickObject() {
	k := m.selected()
	s := k.Seek(m.cursor)
	objects := slices.SortedStableFunc(slices.Values(slices.Concat(s.Store, s.Cache)), func(a, b *record.Version) int {
		unwatched := func(v *record.Version) int { return pick(slices.Contains(k.Loop.Watches, v.Kind), 0, 1) }
		return cmp.Or(unwatched(a)-unwatched(b), cmp.Compare(a.UID, b.UID))
	})
	u := &menu{title: "Objects in " + k.Name + ", at " + m.cursor.At.Stamp()}
	for _, v := range slices.CompactFunc(objects, func(a, b *record.Version) bool { return a.UID == b.UID }) {
		stored, cached, watched := replay.Find(s.Store, v.UID), replay.Find(s.Cache, v.UID), slices.Contains(k.Loop.Watches, v.Kind)
		it := item{label: v.Kind + " " + v.Name, detail: v.State, style: term.Warn, choose: func() tea.Cmd {
			m.page(v.Kind+" "+v.Name, func(width int) []term.Line { return compare(stored, cached, watched, width) })
			return nil
		}}
		switch {
		case !watched || stored == cached:
			it.style = term.Dim
		case stored == nil:
			it.detail = "gone ≠ still in the cache"
		case cached == nil:
			it.detail += " ≠ not in the cache"
		default:
			it.detail += " ≠ the cache has an older version"
		}
		u.items = append(u.items, it)
	}
	if u.items == nil {
		m.notice = "There are no objects."
		return
	}
	m.dialog = u
}

// compare sets an object's fields in the store beside those in the cache.
func compare(stored, cached *record.Version, watched bool, width int) []term.Line {
	store, cache := fieldsOf(stored), fieldsOf(cached)
	paths, nameWidth := []string{}, 0
	for _, f := range slices.Concat(store, cache) {
		if !slices.Contains(paths, f.path) {
			paths, nameWidth = append(paths, f.path), max(nameWidth, len(f.path))
		}
	}
	nameWidth = min(nameWidth+2, width/2)
	side := (width - 2 - nameWidth) / 2
	line := func(style term.Style, mark, name, left, right string) term.Line {
		return term.Line{Style: style, Text: mark + term.Left(term.Shorten(name, nameWidth-1), nameWidth) + term.Left(term.Shorten(left, side-1), side) + right}
	}
	lines := []term.Line{line(term.Bold, "  ", "", "in the store", pick(watched, "in the cache", "(it has no cache)"))}
	for _, path := range paths {
		a, b := valueOf(store, path), valueOf(cache, path)
		if differs := watched && a != b; differs {
			lines = append(lines, line(term.Warn, "≠ ", path, a, b))
		} else {
			lines = append(lines, line(term.Plain, "  ", path, a, pick(watched, b, "")))
		}
	}
	return lines
}

type field struct{ path, value string }

func valueOf(fields []field, path string) string {
	if i := slices.IndexFunc(fields, func(f field) bool { return f.path == path }); i >= 0 {
		return fields[i].value
	}
	return "-"
}

// fieldsOf flattens a version's JSON, in its own order.
func fieldsOf(v *record.Version) []field {
	if v == nil {
		return nil
	}
	data, _ := v.Object.MarshalJSON() // what cannot be encoded has no fields to show
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	var fields []field
	var walk func(path string)
	walk = func(path string) {
		token, err := d.Token()
		open, nests := token.(json.Delim)
		if !nests && err == nil {
			fields = append(fields, field{term.Clean(strings.TrimPrefix(path, ".")), term.Clean(fmt.Sprint(token))})
		}
		for i := 0; nests && d.More(); i++ {
			if open == '[' {
				walk(fmt.Sprintf("%s[%d]", path, i))
			} else if key, err := d.Token(); err == nil {
				walk(fmt.Sprint(path, ".", key))
			}
		}
		if nests {
			_, _ = d.Token() // the closing bracket
		}
	}
	walk("")
	return fields
}
