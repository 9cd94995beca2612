package tui

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// entitySections shows each kind of entity as its part declares: with one row for each entity, or as symbols in one
// row.
func entitySections(t *runIndex) (sections []section) {
	const mostApart = 3
	var marked []*record.EntityKind
	for _, kind := range t.EntityKinds() {
		switch kind.Display {
		case record.AsRows:
			sections = append(sections, rowsSection(t, kind))
		case record.AsMarks:
			marked = append(marked, kind)
		default:
		}
	}
	var bands []band
	for _, kind := range marked {
		b := band{plural(kind.Noun), 1, func(c column, rows int) []cell { return c.list(kind, rows) }}
		bands = append(bands, b)
		if len(marked) <= mostApart {
			more := min(t.mostAtOnce(kind), 10/len(marked)) - 1
			sections = append(sections, blockOf(essential, b.label, b.cells, rowRequest{rank: lowest, rows: pick(t.decides(), 0, more), leastWidth: roomyLaneWidth}))
		}
	}
	if len(marked) <= mostApart {
		return sections
	}
	return append(sections, section{
		requests: []rowRequest{{rank: essential, rows: mostApart}, {rank: optional, rows: len(bands) - mostApart}},
		bands:    func(_ []column, rows int) []band { return shareRows(bands, rows) },
	})
}

func plural(noun string) string { return strings.TrimPrefix(record.Count(2, noun), "2 ") }

// mostAtOnce returns a bound on how many entities of a kind a lane has at one time.
func (t *runIndex) mostAtOnce(kind *record.EntityKind) (most int) {
	for _, k := range t.lanes {
		most = max(most, len(k.EntitiesOf(kind.Name)))
	}
	return most
}

// rowsSection gives each entity of a kind a row, or two if its state will not fit beside its gauges.
func rowsSection(t *runIndex, kind *record.EntityKind) section {
	const least, most = 3, 10
	var names []string
	for _, k := range t.lanes {
		for _, e := range k.EntitiesOf(kind.Name) {
			if len(names) <= most && !slices.Contains(names, e.Name) {
				names = append(names, e.Name)
			}
		}
	}
	n, r := min(len(names), most), pick(t.decides(), spare, essential)
	requests := []rowRequest{{rank: r, rows: min(n, least)}, {rank: max(r, useful), rows: max(n-least, 0)}}
	if n > 1 && len(kind.Gauges) > 0 {
		requests = append(requests, rowRequest{rank: spare, rows: n, mostWidth: wideLaneWidth})
	}
	return section{requests: requests, bands: func(columns []column, rows int) []band {
		each := pick(rows >= 2*n, 2, 1)
		bands := entityBands(columns, kind, names, min(rows, n), each)
		return append(bands, band{"", rows - heightOf(bands), func(column, int) []cell { return nil }})
	}}
}

// entityBands returns at most slots bands of the given height. If all the names fit, each entity keeps its position
// for the whole run. Otherwise leaders and unhealthy entities come first, and the last band summarizes the rest.
func entityBands(columns []column, kind *record.EntityKind, names []string, slots, rows int) (bands []band) {
	if len(names) > slots {
		names = present(columns, kind)
	}
	var rest []string
	if len(names) > slots {
		names, rest = names[:slots-1], names[slots-1:]
	}
	for _, name := range names {
		bands = append(bands, band{name, rows, func(c column, rows int) []cell { return c.entity(kind, name, rows) }})
	}
	if rest != nil {
		bands = append(bands, band{fmt.Sprint(len(rest), " more"), rows, singleCell(func(c column) cell { return c.tally(kind, rest) })})
	}
	return bands
}

// present returns the names of a kind's entities in the lanes on screen, the most notable first.
func present(columns []column, kind *record.EntityKind) (names []string) {
	var all []record.Snapshot
	for _, c := range columns {
		all = append(all, c.ofKind(kind)...)
	}
	notability := func(e record.Snapshot) int { return pick(e.Leads, 3, e.Health.Rank()) }
	slices.SortStableFunc(all, func(a, b record.Snapshot) int { return cmp.Compare(notability(b), notability(a)) })
	for _, e := range all {
		if !slices.Contains(names, e.Name) {
			names = append(names, e.Name)
		}
	}
	return names
}

func (c column) ofKind(kind *record.EntityKind) []record.Snapshot {
	return slices.DeleteFunc(slices.Clone(c.entities), func(e record.Snapshot) bool { return e.Kind.Name != kind.Name })
}

// tally counts some entities by role.
func (c column) tally(kind *record.EntityKind, names []string) cell {
	var roles []string
	counts, health := map[string]int{}, record.Healthy
	for _, e := range c.ofKind(kind) {
		if !slices.Contains(names, e.Name) {
			continue
		}
		role := cmp.Or(e.Role, e.Short, e.State, plural(kind.Noun))
		if counts[role] == 0 {
			roles = append(roles, role)
		}
		counts[role]++
		health = pick(e.Health.Rank() > health.Rank(), e.Health, health)
	}
	for i, role := range roles {
		roles[i] = fmt.Sprint(counts[role], " ", role)
	}
	return newCell(healthStyle(health), strings.Join(roles, ", "))
}

func healthStyle(h record.Health) term.Style {
	return []term.Style{term.Plain, term.Warn, term.Bad}[h.Rank()]
}

func entityStyle(e record.Snapshot) term.Style {
	return pick(e.Leads && e.Health == record.Healthy, term.Bold, healthStyle(e.Health))
}

// entity shows an entity's role, gauges and state. If it has two rows, the state is on the second.
func (c column) entity(kind *record.EntityKind, name string, rows int) []cell {
	at := slices.IndexFunc(c.entities, func(e record.Snapshot) bool { return e.Kind.Name == kind.Name && e.Name == name })
	if at < 0 {
		return []cell{c.absent(name)}
	}
	e := c.entities[at]
	style, states := entityStyle(e), c.states(e)
	if e.Role == "" {
		_, named, _ := gaugesOf(e)
		return []cell{newCell(style, append([]string{joinNonEmpty("; ", states[0], strings.Join(named, ", "))}, states...)...)}
	}
	figures := formatRoleAndGauges(e, c.width)
	if rows > 1 {
		return []cell{newCell(style, figures...), newCell(pick(e.Health == record.Healthy, term.Dim, style), prefixAll("  ", states)...)}
	}
	stated := joinNonEmpty("  ", figures[0], states[0])
	// For an unhealthy entity, drop the gauges' names to make room for the start of its state.
	if terse := formatRoleAndGauges(e, 0)[0]; e.Health != record.Healthy && c.width-term.Width(terse) >= 12 {
		return []cell{newCell(style, append([]string{stated}, prefixAll(terse+pick(states[0] == "", "", ", "), states)...)...)}
	}
	return []cell{newCell(style, append([]string{stated}, figures...)...)}
}

func prefixAll(prefix string, texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, prefix+text)
	}
	return all
}

// states returns descriptions of an entity's state, the longest first. If a span is active on the entity, they
// include its duration. An entity without a state text is described by its links.
func (c column) states(e record.Snapshot) []string {
	long, short := e.State, cmp.Or(e.Short, e.State)
	if long == "" && e.Role == "" {
		long = cmp.Or(strings.Join(c.linksFrom(e), "; "), string(e.Phase), "running")
		short = long
	}
	span := c.spanOn(e.Name)
	if span == nil || span.From == c.Now {
		return []string{long, short}
	}
	lasted, stage := c.lasted(span), span.StageAt(c.Now)
	if stage != "" {
		stage = " (" + stage + ")"
	}
	return []string{long + ", for " + lasted + stage, long + ", " + lasted + stage, long + ", " + lasted, short + " " + lasted, short}
}

func (c column) linksFrom(e record.Snapshot) (texts []string) {
	for _, link := range c.LinksAt(c.instant()) {
		if link.From == e.Entity.Ref {
			texts = append(texts, link.Label+" "+link.To.Name+pick(link.Health == record.Healthy, "", "!"))
		}
	}
	return texts
}

// gaugesOf formats an entity's gauges in three ways: in full, without their ceilings, and as bare values.
func gaugesOf(e record.Snapshot) (full, named, bare []string) {
	for i, g := range e.Kind.Gauges {
		ramp, ceiling, applies := e.Gauge(i)
		if g.Detail || !applies {
			continue
		}
		value, of := formatGauge(ramp.Value, g.Unit), ""
		if ceiling > 0 {
			value, of = percent(100*ramp.Value/ceiling), " of "+format(ceiling, g.Unit)
		}
		text := pick(g.Name == string(g.Unit), value+" "+g.Name, g.Name+" "+value)
		full, named, bare = append(full, text+of), append(named, text), append(bare, value)
	}
	return full, named, bare
}

// formatRoleAndGauges formats an entity's role and gauges. The width decides the first form, so that rows line up and do not
// jump. The other forms are fallbacks for values that are too long.
func formatRoleAndGauges(e record.Snapshot, width int) []string {
	const roleWidth, forFull, forNamed = 8, 39, 30
	role := e.Role + pick(e.Health == record.Healthy, "", "!")
	full, named, bare := gaugesOf(e)
	line := func(role, between string, gauges []string) string {
		return strings.TrimSpace(role + between + strings.Join(gauges, between))
	}
	padded := term.Left(role, roleWidth)
	wordings := []string{line(padded, "  ", full), line(padded, "  ", named), line(role, " ", bare), line(role, " ", bare[min(len(bare), 1):]), role}
	return wordings[pick(width >= forFull, 0, pick(width >= forNamed, 1, 2)):]
}

// formatGauge formats a gauge with few digits, so that a time which keeps growing does not flicker.
func formatGauge(x float64, unit record.Unit) string {
	switch {
	case !unit.IsTime():
	case x >= 3600:
		x = math.Round(x/60) * 60
	case x >= 10:
		x = math.Round(x)
	case x >= 1:
		x = math.Round(x*10) / 10
	default:
		x = math.Round(max(x, 0)*1000) / 1000
	}
	return format(x, unit)
}

// absent returns the cell for a name that no entity of the row's kind has at the cursor. It describes an entity of
// another kind with that name, if there is one.
func (c column) absent(name string) cell {
	if i := slices.IndexFunc(c.entities, func(e record.Snapshot) bool { return e.Name == name }); i >= 0 {
		e := c.entities[i]
		return newCell(term.Dim, "its "+e.Kind.Noun+" is "+e.State, e.Kind.Noun+" "+cmp.Or(e.Short, e.State))
	}
	return newCell(term.Dim, pick(min(c.Now, c.End) > c.EntitiesEnd(), "not recorded", "none"))
}

// glyphs are the symbols of entities, in the order in which a row shows them.
var glyphs = []string{"●", "◐", "○", "!", "†", "×"}

const glyphLegend = "● running  ◐ starting  ○ waiting  ! unhealthy  † dead but listed  × stopping"

func glyph(e record.Snapshot) string {
	switch {
	case e.Misreported && e.Phase == record.Halted:
		return "†"
	case e.Phase == record.Stopping:
		return "×"
	case e.Health != record.Healthy || e.Phase == record.Halted:
		return "!"
	case e.Phase == record.Starting:
		return "◐"
	case e.Phase == record.Waiting:
		return "○"
	default:
		return "●"
	}
}

// list shows the entities of a kind in the given number of rows: by name while they fit, and then as symbols.
func (c column) list(kind *record.EntityKind, rows int) (cells []cell) {
	all := c.ofKind(kind)
	if len(all) == 0 {
		return []cell{c.absent("")}
	}
	for i, e := range all {
		if i == rows-1 && (len(all) > rows || rows == 1) {
			return append(cells, c.glyphs(all[i:]))
		}
		name, style, lag := glyph(e)+" "+e.Name, healthStyle(e.Health), c.cacheLag(e)
		if lag != "" && style == term.Plain {
			style = term.Warn
		}
		short := joinNonEmpty(" ", name, cmp.Or(e.Short, e.State))
		cells = append(cells, newCell(style, joinNonEmpty(" ", name, e.State, lag), joinNonEmpty(" ", short, lag), short+pick(lag == "", "", " ≠")))
	}
	return cells
}

// cacheLag says how the controller's cache differs from an entity's stored object, or returns "".
func (c column) cacheLag(e record.Snapshot) string {
	i := slices.IndexFunc(c.stale, func(d replay.Discrepancy) bool { return d.Stored != nil && d.Stored.UID == e.UID })
	if i < 0 {
		return ""
	}
	switch d := c.stale[i]; {
	case d.Cached == nil:
		return "≠ not in the cache"
	case d.Cached.State != d.Stored.State:
		return "≠ cached as " + d.Cached.State
	default:
		return "≠ older in the cache"
	}
}

// glyphs shows a symbol for each entity or, if there are too many, a count for each symbol. A wide lane also shows
// the names.
func (c column) glyphs(all []record.Snapshot) cell {
	var explained, named, marks, counts []string
	times := map[string]int{}
	for _, e := range all {
		times[glyph(e)]++
	}
	for _, g := range glyphs {
		if n := times[g]; n > 0 {
			marks, counts = append(marks, strings.Repeat(g, n)), append(counts, fmt.Sprint(g, n))
		}
	}
	wordings := []string{strings.Join(marks, ""), strings.Join(counts, " ")}
	if c.width < wideLaneWidth-1 || len(all) > 4 {
		return newCell(term.Plain, wordings...)
	}
	for _, e := range all {
		explained = append(explained, joinNonEmpty(" ", glyph(e), e.Name, c.cacheLag(e)))
		named = append(named, glyph(e)+" "+e.Name+pick(c.cacheLag(e) == "", "", " ≠"))
	}
	return newCell(term.Plain, append([]string{strings.Join(explained, "  "), strings.Join(named, "  ")}, wordings...)...)
}

// displays reports whether some kind of entity is displayed in a way.
func (t *runIndex) displays(way record.Display) bool {
	return slices.ContainsFunc(t.EntityKinds(), func(k *record.EntityKind) bool { return k.Display == way })
}
