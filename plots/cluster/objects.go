package cluster

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// objectTable is the API server's objects beside the cache's copies. An object has the same place in both, so what
// the cache lacks shows as a gap.
type objectTable struct {
	*View
	server *record.Entity
	kinds  []*objectKind
	// places has the objects of the kinds that are shown, by UID.
	places map[int64]objectPlace
}

type objectKind struct {
	name    string
	rank    int
	watched bool
	stays   []stay[int64]
	slots   int
	text    textWidths
	grid    grid
	// top is the y of its heading.
	top float64
}

type objectPlace struct{ kind, slot int }

// The ranks of kinds, from the first to be shown. A kind with none of these is only counted.
const (
	holdsSpec = iota
	isCounted
	isChangedByTimeline
	isWritten
	isWatchedAndChanged
	isOneOfFewWatched
	unranked
)

const (
	tableHeading = 40
	kindHeading  = 22
	fewWatches   = 3
)

func newObjectTable(v *View) *objectTable {
	const leastPerKind = 84
	t := &objectTable{View: v, server: v.lane.Entity(record.APIServer), places: map[int64]objectPlace{}}
	room := v.frame.cache.H - tableHeading - lineHeight
	t.kinds = rankKinds(v)
	t.kinds = t.kinds[:min(len(t.kinds), max(int(room/leastPerKind), 2))]
	var options [][]grid
	var heights [][]float64
	for _, k := range t.kinds {
		k.slots = assignSlots(k.stays)
		all := grids(k.slots, v.frame.cache.W-2*padding, k.text)
		options, heights = append(options, all), append(heights, heightsOf(all, kindHeading))
	}
	chosen := share(heights, room, padding)
	t.kinds = t.kinds[:len(chosen)]
	y := v.frame.cache.Y + tableHeading
	for i, k := range t.kinds {
		k.grid, k.top = options[i][chosen[i]], y
		y += heights[i][chosen[i]] + padding
		for _, s := range k.stays {
			t.places[s.item] = objectPlace{i, s.slot}
		}
	}
	return t
}

// rankKinds returns the kinds that matter in a lane, the most important first, each with the lives of its objects.
func rankKinds(v *View) (kinds []*objectKind) {
	l := v.lane
	byName, place, stored := map[string]*objectKind{}, map[int64]int{}, map[record.Ref]int64{}
	for i := range l.Versions {
		version := &l.Versions[i]
		k := byName[version.Kind]
		if k == nil {
			k = &objectKind{name: version.Kind, rank: unranked, watched: slices.Contains(l.Loop.Watches, version.Kind)}
			if k.name == l.Loop.Spec {
				k.rank = holdsSpec
			} else if entities := l.EntityKind(k.name); entities != nil && entities.Signal != "" {
				k.rank = isCounted
			} else if k.watched && len(l.Loop.Watches) <= fewWatches {
				k.rank = isOneOfFewWatched
			}
			byName[k.name], kinds = k, append(kinds, k)
		}
		ref := record.Ref{Kind: k.name, Name: version.Name}
		if _, known := place[version.UID]; !known {
			name := version.Name
			if _, taken := stored[ref]; taken { // it is in another namespace
				name += "/" + strconv.FormatInt(version.UID, 10)
			}
			place[version.UID], stored[ref] = len(k.stays), version.UID
			k.stays = append(k.stays, stay[int64]{from: record.Instant{At: version.At}, to: forever, name: name, item: version.UID})
		}
		if version.Gone {
			delete(stored, ref)
		}
		k.text.include(version.Name, stateOf(version))
	}
	for i := range l.Events {
		e := &l.Events[i]
		k := byName[e.Kind]
		if k == nil || e.Type != record.Change && (e.Type != record.Cache || !l.Owns(e.Actor)) {
			continue
		}
		switch cause := l.Event(e.Cause); {
		case e.Type == record.Change && cause != nil && cause.Type == record.Action && cause.At == e.At && !hasEntities(l, k.name):
			k.rank = min(k.rank, isChangedByTimeline)
		case e.Type == record.Change && l.Owns(e.Actor):
			k.rank = min(k.rank, isWritten)
		case k.watched:
			k.rank = min(k.rank, isWatchedAndChanged)
		}
		// An object keeps its place until its deletion has reached the cache too.
		if version := l.Version(e.Version); version != nil && version.Kind == k.name && e.Verb == record.Deleted && place[version.UID] < len(k.stays) {
			k.stays[place[version.UID]].to = instantOf(e)
		}
	}
	kinds = slices.DeleteFunc(kinds, func(k *objectKind) bool { return k.rank == unranked })
	slices.SortStableFunc(kinds, func(a, b *objectKind) int { return cmp.Compare(a.rank, b.rank) })
	return kinds
}

// hasEntities reports whether the plant's column shows a kind of object.
func hasEntities(l *record.Lane, kind string) bool {
	return slices.ContainsFunc(l.EntityKinds, func(k record.EntityKind) bool { return strings.EqualFold(k.Name, kind) })
}

// stateOf returns the state of an object. One that has no meaningful state has its kind there.
func stateOf(v *record.Version) string {
	if v.State == v.Kind {
		return ""
	}
	return v.State
}

// shownObject is an object in one of the two tables.
type shownObject struct {
	version *record.Version
	// lacking is set if the cache has no copy. Otherwise, stored is the API server's version, or nil if that is deleted.
	lacking bool
	stored  *record.Version
}

func (o shownObject) differs() bool { return o.lacking || o.stored != o.version }

func (t *objectTable) draw(m *moment) {
	condition := conditionOf(t.server, m.now)
	server := Box{
		ID: serverID, Rect: t.frame.server, Look: panelLook(condition.Health), Health: condition.Health, Phase: condition.Phase,
		Description: describe(record.APIServer.Name, condition.State), Target: targetOf(record.APIServer),
	}
	server.Title = bold(headingSize-2, Ink).at(server.X+padding, server.Y+20, record.APIServer.Name)
	if condition.Health != record.Healthy {
		server.Lines = appendText(nil, t.besideTitle(&server, toneOf(condition.Health, Ink), condition.State))
	}
	stored := make([]shownObject, len(m.state.Store))
	for i, v := range m.state.Store {
		stored[i] = shownObject{version: v, stored: v}
	}
	t.drawTable(m, server, stored)
	if t.controller.cached {
		t.drawCache(m)
	}
}

func (t *objectTable) besideTitle(b *Box, tone Tone, wordings ...string) Text {
	x := b.Title.X + b.Title.Width() + padding
	width := b.right() - padding - x
	return flushRight(bold(bodySize, tone).optional(x, b.Title.Y, width, wordings...), width)
}

func (t *objectTable) drawCache(m *moment) {
	cache := Box{ID: cacheID, Parent: controllerID, Rect: t.frame.cache, Look: insetLook, Description: "cache: up to date"}
	cache.Title = bold(titleSize, Ink).at(cache.X+padding, cache.Y+20, "cache")
	if m.state.Down != nil {
		cache.Description = "cache: lost in the crash"
		cache.Lines = plain(bodySize, Muted).paragraph(cache.X+padding, cache.Y+52, cache.W-2*padding, 1, "lost in the crash")
		m.add(cache)
		return
	}
	var objects []shownObject
	lacking, stale := 0, 0
	for _, v := range m.state.Cache {
		o := shownObject{version: v, stored: replay.Find(m.state.Store, v.UID)}
		objects = append(objects, o)
		if o.differs() {
			stale++
		}
	}
	for _, d := range m.state.Discrepancies(t.run, t.lane) {
		if d.Cached == nil {
			objects, lacking = append(objects, shownObject{version: d.Stored, lacking: true}), lacking+1
		}
	}
	if m.recorded && lacking+stale > 0 {
		words, tone := "lacks "+strconv.Itoa(lacking), Alarm
		if lacking == 0 {
			words, tone = strconv.Itoa(stale)+" stale", Notice
		}
		cache.Lines, cache.Description = appendText(nil, t.besideTitle(&cache, tone, words)), describe("cache", words)
	}
	t.drawTable(m, cache, objects)
}

// drawTable adds a box, and then its objects.
func (t *objectTable) drawTable(m *moment, table Box, objects []shownObject) {
	x, width := table.X+padding, table.W-2*padding
	if !m.recorded {
		t.drawTotal(m, table)
		return
	}
	place := len(m.Boxes)
	m.add(table)
	tallies := make([]struct {
		present, hidden int
		differs         bool
		taken           [mostCells]bool
	}, len(t.kinds))
	others := 0
	for _, o := range objects {
		at, shown := t.places[o.version.UID]
		if !shown {
			others++
			continue
		}
		k, tally := t.kinds[at.kind], &tallies[at.kind]
		if !o.lacking {
			tally.present++
		}
		tally.differs = tally.differs || o.lacking || o.stored == nil
		if at.slot >= k.grid.cells || tally.taken[at.slot] {
			tally.hidden++
			continue
		}
		tally.taken[at.slot] = true
		m.add(objectBox(table.ID, k.grid, k.grid.cell(Point{x, k.top + kindHeading}, at.slot), o))
	}
	for i, k := range t.kinds {
		tally, y, room := &tallies[i], k.top+kindHeading/2-2, width
		if table.ID == cacheID && !k.watched && tally.present == 0 {
			style := plain(smallSize, Muted)
			table.Lines = appendText(table.Lines, style.line(x, y, width, k.name))
			table.Lines = appendText(table.Lines, style.line(x+cellInset, y+kindHeading, width-cellInset, "not watched"))
			continue
		}
		count := Text{}
		if k.slots > 1 || tally.present == 0 {
			count = bold(bodySize, Ink).at(x, y, strconv.Itoa(tally.present))
			room -= count.Width() + cellInset
		}
		if tally.differs {
			count.Tone = Alarm
		}
		heading := plain(smallSize, Muted).optional(x, y, room, k.name)
		if heading.Text == "" {
			heading, count = plain(smallSize, Muted).line(x, y, width, k.name), Text{}
		}
		table.Lines = appendText(appendText(table.Lines, heading), flushRight(count, width))
		table.Lines = appendText(table.Lines, k.grid.more(Point{x, k.top + kindHeading}, width, tally.hidden, Muted))
	}
	if others > 0 {
		table.Lines = appendText(table.Lines, plain(MinTextSize, Muted).optional(x, table.bottom()-lineHeight/2-2, width, record.Plural(others, "other object")))
	}
	m.Boxes[place].Lines = table.Lines
}

// drawTotal adds a table whose objects were not recorded, with the signal that sums it up if there is one.
func (t *objectTable) drawTotal(m *moment, table Box) {
	x, y, width := table.X+padding, table.Y+52, table.W-2*padding
	sumsUp := record.Unit.IsRate
	if table.ID == cacheID {
		sumsUp = record.Unit.IsCached
	}
	words := "The run is too large to record each object."
	for _, s := range t.run.FleetSignals() {
		if sumsUp(s.Unit) {
			value := format(t.run.Series(t.lane, s.Name).AsOf(m.now).Value, withoutRate(s.Unit))
			table.Lines = appendText(table.Lines, bold(40, Ink).line(x, y+20, width, value))
			y, words, table.Description = y+56, s.Phrase, describe(table.Title.Text, value+" "+s.Phrase)
			break
		}
	}
	table.Lines = append(table.Lines, plain(bodySize, Muted).paragraph(x, y, width, 3, words)...)
	m.add(table)
}

func objectBox(table string, g grid, r Rect, o shownObject) Box {
	v := o.version
	name, state := v.Kind+" "+v.Name, stateOf(v)
	b := Box{
		ID: table + "/" + strconv.FormatInt(v.UID, 10), Parent: table, Rect: r, Look: Look{Tone: Calm, Fill: 0.2, Radius: 6},
		Description: describe(name, state), Lacking: o.lacking, Believed: !o.lacking && o.differs(),
	}
	tone := Ink
	switch {
	case o.lacking:
		b.Look, b.Health, b.Description = Look{Tone: Alarm, Border: 2.5, Dashed: true, Radius: 6}, record.Critical, "The cache lacks "+name+"."
		tone, state = Alarm, "missing"
	case o.stored == nil:
		b.Look, b.Health, b.Description = Look{Tone: Alarm, Fill: 0.2, Border: 2.5, Radius: 6}, record.Critical, "The cache still has "+name+", which is deleted."
	case b.Believed:
		b.Look, b.Health, b.Description = Look{Tone: Notice, Fill: 0.2, Border: 2.5, Radius: 6}, record.Warning, "The cache has an old version of "+b.Description+"."
	case v.Terminating:
		b.Look, b.Phase, tone = Look{Tone: Muted, Border: 1, Radius: 6}, record.Stopping, Muted
	}
	if g.form == bare && b.Fill > 0 {
		b.Fill = 0.55
	}
	g.label(&b, v.Name, tone, tone, state, firstClause(state))
	return b
}
