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
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

func (m *model) pickObject() {
	k := m.selected()
	s := k.Seek(m.cursor)
	objects := slices.SortedStableFunc(slices.Values(slices.Concat(s.Store, s.Cache)), func(a, b *record.Version) int {
		unwatched := func(v *record.Version) int { return pick(slices.Contains(k.Loop.Watches, v.Kind), 0, 1) }
		return cmp.Or(unwatched(a)-unwatched(b), cmp.Compare(a.UID, b.UID))
	})
	u := &menu{title: "Objects in " + k.Name + ", at " + m.Stamp(m.cursor.At)}
	c := newColumn(m.Recording, k, &s, m.width)
	u.items = m.entityItems(c, record.AsRows)
	for _, v := range slices.CompactFunc(objects, func(a, b *record.Version) bool { return a.UID == b.UID }) {
		stored, cached, watched := replay.Find(s.Store, v.UID), replay.Find(s.Cache, v.UID), slices.Contains(k.Loop.Watches, v.Kind)
		it := item{label: v.Kind + " " + v.Name, detail: v.State, style: term.Warn, choose: func() tea.Cmd {
			m.page(v.Kind+" "+v.Name, func(width int) []term.Line { return compare(stored, cached, watched, width) })
			return nil
		}}
		if v.State == v.Kind { // the state would only repeat the kind
			it.detail = ""
		}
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
	u.items = append(u.items, m.entityItems(c, record.AsMarks, record.WhenUnhealthy)...)
	if u.items == nil {
		m.notice = pick(k.IsFleet(), "A large fleet's objects are not recorded: use --cluster NAME to see one cluster's.", "There are no objects.")
		return
	}
	m.dialog = u
}

// entityItems returns menu items for the entities with the given display modes. It skips an entity that adds nothing
// to its API object.
func (m *model) entityItems(c column, displays ...record.Display) (items []item) {
	for _, e := range c.entities {
		if !slices.Contains(displays, e.Kind.Display) || e.UID != 0 && !e.Misreported && len(e.Gauges) == 0 {
			continue
		}
		label := pick(e.Kind.Name == e.Name, e.Name, e.Kind.Name+" "+e.Name)
		items = append(items, item{label: label, detail: e.Words(), style: pick(e.Health == record.Healthy, term.Dim, healthStyle(e.Health)), choose: func() tea.Cmd {
			m.page(label+", actual state", func(width int) []term.Line { return fold(c.describe(e), width) })
			return nil
		}})
	}
	return items
}

// describe lists an entity's true state, links and gauges.
func (c column) describe(e record.Snapshot) (lines []term.Line) {
	add := func(name, value string) {
		if value != "" {
			lines = append(lines, term.Line{Text: "  " + term.Left(name, 13) + " " + value})
		}
	}
	add("role", e.Role)
	add("state", e.State)
	add("since", c.run.Stamp(e.At))
	add(e.Parent.Kind, e.Parent.Name)
	for _, link := range c.LinksAt(c.instant()) {
		if link.From == e.Entity.Ref || link.To == e.Entity.Ref {
			add("link", joinNonEmpty(" ", link.From.Name, link.Label, link.To.Name)+pick(link.Health == record.Healthy, "", " ("+string(link.Health)+")"))
		}
	}
	for i, g := range e.Kind.Gauges {
		ramp, ceiling, applies := e.Gauge(i)
		isCeiling := slices.ContainsFunc(e.Kind.Gauges, func(other record.EntityGauge) bool { return other.Ceiling == g.Name })
		if !applies || isCeiling {
			continue
		}
		text := format(ramp.Value, g.Unit)
		if ceiling > 0 {
			text += " of " + format(ceiling, g.Unit) + ", " + percent(100*ramp.Value/ceiling)
		}
		add(g.Name, text+formatRate(ramp, g.Unit)+pick(g.PartOf == "", "", "; part of "+g.PartOf))
		if ramp.Slope > 0 && ramp.Value < ceiling {
			add("full in", record.FromSeconds(min((ceiling-ramp.Value)/ramp.Slope, 1e9)).String()+", at this rate")
		}
	}
	return lines
}

func formatRate(r record.Ramp, unit record.Unit) string {
	if r.Slope == 0 {
		return ""
	}
	return ", " + pick(r.Slope > 0, "+", "") + format(r.Slope, unit) + "/s"
}

// compare shows an object's fields in the API server beside its fields in the cache.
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
	lines := []term.Line{line(term.Bold, "  ", "", "API server", pick(watched, "cache", "(it has no cache)"))}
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
				continue
			}
			key, err := d.Token()
			if err == nil {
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
