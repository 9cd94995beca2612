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
	"github.com/loopsim/loopsim/sim/decl"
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
	for _, i := range k.Instances(&s) {
		u.items = append(u.items, item{label: record.Postgres + " " + i.Name, detail: words(", ", string(i.Role), i.State), style: pick(i.Amiss, term.Warn, term.Dim), choose: func() tea.Cmd {
			m.page(record.Postgres+" "+i.Name+", in truth", func(int) []term.Line { return describeInstance(i) })
			return nil
		}})
	}
	for _, v := range slices.CompactFunc(objects, func(a, b *record.Version) bool { return a.UID == b.UID }) {
		stored, cached, watched := replay.Find(s.Store, v.UID), replay.Find(s.Cache, v.UID), slices.Contains(k.Loop.Watches, v.Kind)
		it := item{label: v.Kind + " " + v.Name, detail: v.State, style: term.Warn, choose: func() tea.Cmd {
			m.page(v.Kind+" "+v.Name, func(width int) []term.Line { return compare(stored, cached, watched, width) })
			return nil
		}}
		if k.IsReal() && v.State == v.Kind { // it has no state to speak of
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
	if u.items == nil {
		m.notice = pick(k.IsFleet(), "A large fleet's objects are not kept: --cluster NAME has one cluster's.", "There are no objects.")
		return
	}
	m.dialog = u
}

// describeInstance lists what is true of an instance, which no store holds.
func describeInstance(i record.Instance) []term.Line {
	var lines []term.Line
	add := func(name, value string) {
		if value != "" {
			lines = append(lines, term.Line{Text: "  " + term.Left(name, 12) + value})
		}
	}
	add("role", string(i.Role))
	add("state", i.State)
	add("node", i.Node)
	add("Service", pick(i.Routed, "sends new connections here", "does not point here"))
	if i.Timeline > 0 {
		add("timeline", fmt.Sprint(i.Timeline))
		add("sent", position(i.Sent, i.Sent))
		add("flushed", position(i.Flushed, i.Sent))
		add("replayed", position(i.Replayed, i.Flushed))
	}
	if i.Role == record.Standby {
		add("lag", record.Value(i.Lag.Value).Format(decl.Seconds))
	}
	if i.Size > 0 {
		add("disk", fmt.Sprintf("%s of %s, %s%s", decl.RoundSize(i.Used.Value), decl.RoundSize(i.Size), percent(i.Usage()), pace(i.Used)))
		add("of it, WAL", decl.RoundSize(i.WAL.Value)+pace(i.WAL))
	}
	if i.Used.Slope > 0 && i.Used.Value < i.Size {
		add("full in", record.FromSeconds(min((i.Size-i.Used.Value)/i.Used.Slope, 1e9)).String()+", at this rate")
	}
	return lines
}

// position writes a place in the WAL as Postgres does, and how far it trails another.
func position(p, ahead record.Ramp) string {
	lsn := uint64(max(p.Value, 0))
	text := term.Left(fmt.Sprintf("%X/%08X", lsn>>32, uint32(lsn)), 13) + decl.RoundSize(p.Value) + pace(p)
	if behind := ahead.Value - p.Value; behind >= 1 {
		text += "; " + decl.RoundSize(behind) + " behind the line above"
	}
	return text
}

func pace(r record.Ramp) string {
	if r.Slope == 0 {
		return ""
	}
	return ", " + pick(r.Slope > 0, "+", "") + decl.RoundSize(r.Slope) + "/s"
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
