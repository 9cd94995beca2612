package player

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// The limits on what a card shows.
const (
	maxRows      = 5
	maxUnhealthy = 3
	maxGroups    = 6
)

// entityRow is an entity that has a row to itself.
type entityRow struct {
	Name  string       `json:"name"`
	Role  string       `json:"role,omitempty"`
	State string       `json:"state,omitempty"`
	Phase record.Phase `json:"phase,omitempty"`
	Tone  tone         `json:"tone,omitempty"`
	Leads bool         `json:"leads,omitempty"`
	// Inbound describes the links to the entity from other kinds, if there are any.
	Inbound *phrase `json:"inbound,omitempty"`
	Meters  []meter `json:"meters,omitempty"`
}

// meter is one of an entity's gauges. A gauge with a ceiling is drawn as a bar.
type meter struct {
	Text string `json:"text"`
	Bar  *bar   `json:"bar,omitempty"`
}

// bar is filled to the percentage Filled. The last Part percentage points belong to another gauge.
type bar struct {
	Filled int    `json:"filled"`
	Part   int    `json:"part,omitempty"`
	Name   string `json:"name"`
}

// chipGroup is the entities of one kind that are in one state.
type chipGroup struct {
	Count int          `json:"count"`
	Text  string       `json:"text"`
	Phase record.Phase `json:"phase,omitempty"`
	Tone  tone         `json:"tone,omitempty"`
}

// entityView lays a lane's entities out by what their kinds declare.
type entityView struct {
	*laneData
	in instants
	// at has the entities that exist at each instant.
	at [][]record.Snapshot
	// single maps a kind that is shown as rows to its entity, if it has only one and that has no role. Each takes one
	// line.
	single map[string]*record.Entity
	// numerous are the kinds that have too many entities for a row each, in some lane, and so are shown as marks.
	numerous map[string]bool
}

func newEntityViews(lanes []*laneData, in instants) (views []*entityView) {
	numerous := map[string]bool{}
	for _, l := range lanes {
		v := newEntityView(l, in)
		v.numerous, views = numerous, append(views, v)
		for _, entities := range v.at {
			counts := map[string]int{}
			for _, e := range entities {
				counts[e.Kind.Name]++
				numerous[e.Kind.Name] = numerous[e.Kind.Name] || counts[e.Kind.Name] > maxRows
			}
		}
	}
	return views
}

func (v *entityView) display(kind *record.EntityKind) record.Display {
	if kind.Display == record.AsRows && v.numerous[kind.Name] {
		return record.AsMarks
	}
	return kind.Display
}

func newEntityView(l *laneData, in instants) *entityView {
	v := &entityView{laneData: l, in: in, single: map[string]*record.Entity{}}
	for _, t := range in {
		v.at = append(v.at, l.EntitiesAt(record.EndOf(t)))
	}
	hasRole := func(s record.EntityState) bool { return s.Role != "" }
	for _, kind := range l.EntityKinds {
		all := l.EntitiesOf(kind.Name)
		if kind.Display == record.AsRows && len(all) == 1 && !slices.ContainsFunc(all[0].States, hasRole) {
			v.single[kind.Name] = all[0]
		}
	}
	return v
}

func (v *entityView) shownAs(display record.Display, t record.Time) (entities []record.Snapshot) {
	for _, e := range v.at[v.in.index(t)] {
		if v.display(e.Kind) == display {
			entities = append(entities, e)
		}
	}
	return entities
}

// statusRows returns a line for each single entity.
func (v *entityView) statusRows() (rows []statusRow) {
	for _, kind := range v.run.EntityKinds() {
		entity := v.single[kind.Name]
		if entity == nil {
			continue
		}
		rows = append(rows, statusRow{entity.Name, sample(v.in, func(t record.Time) phrase {
			for _, e := range v.shownAs(record.AsRows, t) {
				if e.Entity == entity {
					return v.line(&e, t)
				}
			}
			return phrase{}
		})})
	}
	return rows
}

func (v *entityView) line(e *record.Snapshot, t record.Time) phrase {
	const mostWideCards = 3
	words := []string{v.state(e, v.LinksAt(record.EndOf(t)))}
	if len(v.run.Lanes) > mostWideCards {
		words[0] = cmp.Or(e.Short, words[0])
	}
	for _, m := range meters(e) {
		words = append(words, m.Text)
	}
	return phrase{strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), ", "), toneOf(e.Health)}
}

// state returns an entity's state text or, if it has none, a description of its links.
func (v *entityView) state(e *record.Snapshot, links []record.LinkSnapshot) string {
	var clauses []string
	for _, link := range links {
		if link.From == e.Entity.Ref {
			clauses = append(clauses, link.Label+" "+link.To.Name)
		}
	}
	return cmp.Or(e.State, strings.Join(clauses, ", "))
}

func (v *entityView) rows() (tracks []track[*entityRow]) {
	byInstant, most := make([][]*entityRow, len(v.in)), 0
	for i, t := range v.in {
		byInstant[i] = v.rowsAt(t)
		most = max(most, len(byInstant[i]))
	}
	for place := range most {
		tracks = append(tracks, sample(v.in, func(t record.Time) *entityRow {
			if rows := byInstant[v.in.index(t)]; place < len(rows) {
				return rows[place]
			}
			return nil
		}))
	}
	return tracks
}

// rowsAt returns the entity rows at a time. If there are too many, it keeps leaders and unhealthy entities, and
// counts the rest.
func (v *entityView) rowsAt(t record.Time) (rows []*entityRow) {
	all := slices.DeleteFunc(v.shownAs(record.AsRows, t), func(e record.Snapshot) bool { return v.single[e.Kind.Name] != nil })
	kept := all
	if len(all) > maxRows {
		kept = choose(all, maxRows-1, func(e record.Snapshot) int {
			return rankFirst(e.Leads) + rankFirst(e.Leads || e.Health != record.Healthy)
		})
	}
	links := v.LinksAt(record.EndOf(t))
	for _, e := range kept {
		rows = append(rows, &entityRow{
			Name: e.Name, Role: e.Role, State: v.state(&e, links), Phase: e.Phase, Tone: toneOf(e.Health), Leads: e.Leads,
			Inbound: inbound(e.Entity.Ref, links), Meters: meters(&e),
		})
	}
	if rest := len(all) - len(kept); rest > 0 {
		rows = append(rows, &entityRow{Name: fmt.Sprintf("and %d more", rest)})
	}
	return rows
}

func inbound(to record.Ref, links []record.LinkSnapshot) *phrase {
	var sentences []string
	worst := record.Healthy
	for _, link := range links {
		if link.To == to && link.From.Kind != to.Kind {
			sentences = append(sentences, link.From.Name+" "+link.Label+" "+to.Name)
			if link.Health.Rank() > worst.Rank() {
				worst = link.Health
			}
		}
	}
	if sentences == nil {
		return nil
	}
	return &phrase{strings.Join(sentences, "; "), toneOf(worst)}
}

// meters returns an entity's gauges, except those that are zero and have no ceiling.
func meters(e *record.Snapshot) (all []meter) {
	for i, g := range e.Kind.Gauges {
		value, ceiling, applies := e.Gauge(i)
		switch {
		case g.Detail || !applies:
		case ceiling > 0:
			// Rounded down, so that only what is full reads 100%.
			percent := func(v float64) int { return int(min(100*v/ceiling+1e-6, 100)) }
			b := &bar{Filled: percent(value.Value), Name: g.Name}
			if part := slices.IndexFunc(e.Kind.Gauges, func(p record.EntityGauge) bool { return p.PartOf == g.Name }); part >= 0 {
				b.Part = percent(e.Gauges[part].Value)
			}
			all = append(all, meter{fmt.Sprintf("%d%% of %s", b.Filled, record.Value(ceiling).Format(g.Unit)), b})
		case math.Abs(value.Value) >= 0.001:
			all = append(all, meter{Text: g.Name + " " + record.Value(value.Value).Format(g.Unit)})
		}
	}
	return all
}

// chips returns the groups of entities at each instant, or nil if the lane has no kind to show as marks.
func (v *entityView) chips() track[[]chipGroup] {
	kinds := slices.DeleteFunc(slices.Clone(v.EntityKinds), func(k record.EntityKind) bool { return v.display(&k) != record.AsMarks })
	if len(kinds) == 0 || v.IsFleet() { // a fleet has the entities of only a few of its clusters
		return nil
	}
	return sample(v.in, func(t record.Time) []chipGroup {
		groups := groupChips(v.shownAs(record.AsMarks, t), len(kinds) > 1)
		switch {
		case min(t, v.End) > v.EntitiesEnd():
			return []chipGroup{}
		case len(groups) == 0 && len(kinds) == 1:
			return []chipGroup{{Text: record.Count(0, kinds[0].Noun)}}
		default:
			return groups
		}
	})
}

// groupChips groups entities by kind and state. Running entities come first within a kind, so that their group does
// not move as the other groups come and go.
func groupChips(entities []record.Snapshot, withNouns bool) []chipGroup {
	words := func(e *record.Snapshot) string {
		if e.Role != "" && e.Health == record.Healthy {
			return e.Role
		}
		return e.Words()
	}
	order := func(a, b record.Snapshot) int {
		return cmp.Or(cmp.Compare(a.Kind.Order, b.Kind.Order), cmp.Compare(a.Kind.Name, b.Kind.Name), cmp.Compare(a.Phase, b.Phase),
			cmp.Compare(a.Health.Rank(), b.Health.Rank()), cmp.Compare(words(&a), words(&b)))
	}
	slices.SortFunc(entities, order)
	groups := []chipGroup{}
	for len(entities) > 0 {
		if len(groups) == maxGroups {
			return append(groups, chipGroup{Text: fmt.Sprintf("and %d more", len(entities))})
		}
		first, n := entities[0], 1
		for n < len(entities) && order(first, entities[n]) == 0 {
			n++
		}
		text := fmt.Sprintf("%d %s", n, words(&first))
		if withNouns || words(&first) == "" {
			text = strings.TrimSuffix(record.Count(n, first.Kind.Noun)+": "+words(&first), ": ")
		}
		groups, entities = append(groups, chipGroup{n, text, first.Phase, toneOf(first.Health)}), entities[n:]
	}
	return groups
}

// unhealthy returns flags for the entities that are shown only while unhealthy. An entity gets no flag if its parent
// or an entity that it links to has one, or if a span already explains its warning.
func (v *entityView) unhealthy(t record.Time) (flags []flag) {
	if min(t, v.End) > v.EntitiesEnd() {
		return []flag{{Text: "only signals were recorded after " + v.run.When(v.EntitiesEnd()), Tone: warning}}
	}
	all := slices.DeleteFunc(v.shownAs(record.WhenUnhealthy, t), func(e record.Snapshot) bool { return e.Health == record.Healthy })
	flagged := map[record.Ref]bool{}
	for _, e := range all {
		flagged[e.Entity.Ref] = true
	}
	now := record.EndOf(min(t, v.End))
	links := v.LinksAt(now)
	affected := v.affected(now)
	all = slices.DeleteFunc(all, func(e record.Snapshot) bool {
		linked := slices.ContainsFunc(links, func(k record.LinkSnapshot) bool { return k.From == e.Entity.Ref && flagged[k.To] })
		return flagged[e.Parent] || linked || affected[e.Entity.Ref] && e.Health == record.Warning
	})
	slices.SortStableFunc(all, func(a, b record.Snapshot) int { return cmp.Compare(b.Health.Rank(), a.Health.Rank()) })
	for i, e := range all {
		if i == maxUnhealthy {
			return append(flags, flag{Text: fmt.Sprintf("and %d more", len(all)-i), Tone: toneOf(e.Health)})
		}
		flags = append(flags, flag{e.Name + ": " + cmp.Or(e.Short, e.Words()), e.Kind.Name + " " + e.Name + ": " + e.Words(), toneOf(e.Health)})
	}
	return flags
}

// affected returns the entities that a span with a text affects at an instant, and their parents.
func (v *entityView) affected(now record.Instant) map[record.Ref]bool {
	refs := map[record.Ref]bool{}
	for i := range v.spans {
		span := &v.spans[i]
		if span.Text == "" || !span.Holds(now) {
			continue
		}
		for _, e := range v.at[v.in.index(now.At)] {
			if span.AppliesTo(e.Entity) {
				refs[e.Entity.Ref], refs[e.Parent] = true, true
			}
		}
	}
	return refs
}
