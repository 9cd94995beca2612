package tui

import "slices"

const (
	leastWidth, leastHeight = 60, 22
	// gutter is the width of the labels left of the lanes.
	gutter         = 10
	leastLaneWidth = 17
	// A roomy lane can list Pods by name, and a wide one say all of an instance on one row.
	roomyLaneWidth, wideLaneWidth = 28, 70
	noteRows                      = 2
)

// layout is how the screen is shared out. It depends on the window and the
// run, and never on the cursor, so nothing jumps as one steps.
type layout struct {
	lanes, laneWidth int
	// bands returns the rows under the lanes' names, which are always as many.
	bands func([]column) []band
	// charts is how many lanes are charted, each chartRows high.
	charts, chartRows                  int
	chartTop, noteTop, logTop, logRows int
}

func (m *model) tooSmall() bool { return m.width < leastWidth || m.height < leastHeight }

func (m *model) layout() layout {
	const axisRows, leastLog = 2, 3
	l := layout{lanes: min(len(m.lanes), (m.width-gutter)/leastLaneWidth), charts: 1, chartRows: 3}
	if m.focus {
		l.lanes = 1
	}
	l.laneWidth = (m.width - gutter) / l.lanes
	room := m.height - (2 + l.chartRows + axisRows + noteRows + 1 + leastLog + 1)
	const leastOwn = 8
	var laneRows int
	topics, fitCharts := max(min(len(m.topicNames), room-leastOwn), min(len(m.topicNames), 1)), l.fitLines
	switch {
	case m.Trial != nil:
		laneRows = l.fitTrial(room - topics)
	case m.fleet:
		bands := fleetBands(m.take)
		laneRows, l.bands = len(bands), func([]column) []band { return bands }
		topics = max(topics, min(len(m.topicNames), room-laneRows))
	case regulates(m.Recording):
		laneRows, fitCharts = l.fitRegulation(m.take, room-topics), l.fitCurves
	case m.roster != nil:
		laneRows = l.fitDatabase(m.roster, room-topics)
	default:
		laneRows = l.fitCounting(room-topics, m.IsLoaded())
	}
	if topics = min(topics, room+leastLog-1-laneRows); topics > 0 { // the log keeps a line
		own, standings := l.bands, standingBands(m.topicNames, topics)
		laneRows, l.bands = laneRows+topics, func(columns []column) []band { return slices.Concat(standings, own(columns)) }
	}
	fitCharts(room - laneRows)
	l.chartTop = 2 + laneRows
	l.noteTop = l.chartTop + l.charts*l.chartRows + axisRows
	l.logTop = l.noteTop + noteRows
	l.logRows = m.height - l.logTop - 2
	return l
}

// fitLines gives the charts some of the rows to spare, and the log the rest.
func (l *layout) fitLines(spare int) {
	if spare > 0 {
		l.chartRows, spare = 4, spare-1
	}
	if l.lanes > 1 && spare-3 >= 3*l.lanes-l.chartRows {
		l.charts, l.chartRows = l.lanes, min((spare-3+l.chartRows)/l.lanes, 5)
	} else {
		l.chartRows += min(max(spare, 0)/3, 5)
	}
}

// fitCurves is like fitLines, but a curve is the story and gets the most.
func (l *layout) fitCurves(spare int) {
	const leastEach, mostEach, mostAlone = 5, 8, 16
	rows := l.chartRows + max(spare, 0)*5/6 + min(max(spare, 0), 1)
	if l.chartRows = min(rows, mostAlone); l.lanes > 1 && rows >= leastEach*l.lanes {
		l.charts, l.chartRows = l.lanes, min(rows/l.lanes, mostEach)
	}
}

// fitRegulation returns the rows used by a loop that answers "how much".
func (l *layout) fitRegulation(t *take, room int) int {
	const roomy, mostInstances = 20, 6
	bands := pick(t.IsLinear(), linearBands, scalingBands)(t, room >= roomy)
	if l.bands = func([]column) []band { return bands }; t.roster == nil || room < roomy+mostInstances {
		return heightOf(bands)
	}
	slots := min(len(t.roster.names), mostInstances)
	l.bands = func(columns []column) []band { return slices.Concat(bands, t.roster.bands(columns, slots, 1)) }
	return heightOf(bands) + slots
}

// fitCounting lists Pods and events one by one if there is room, and returns the rows used.
func (l *layout) fitCounting(room int, loaded bool) int {
	bands := countingBands(1, 1)
	if spare := room - heightOf(bands) - 1; l.laneWidth >= roomyLaneWidth && spare >= 10 {
		bands = countingBands(min(spare/3, 10), min(spare/8, 4))
	}
	if loaded {
		bands = slices.Insert(bands, 4, single("CPU", column.cpu))
	}
	l.bands = func([]column) []band { return bands }
	return heightOf(bands)
}

// fitDatabase shares the room out a row at a time, to what matters most first.
// It returns the rows used.
func (l *layout) fitDatabase(r *roster, room int) int {
	const leastInstances, mostInstances, chartsAndLog = 3, 10, 10
	network := pick(r.partitioned, 1, 0)
	left := room - network - 4 // clients, Service, asked and told are always there
	// grant takes as many of some rows as it can, and still keep others free.
	grant := func(rows, keep int) int {
		rows = max(min(rows, left-keep), 0)
		left -= rows
		return rows
	}
	slots, each := min(len(r.names), mostInstances, max(left, leastInstances)), 1
	left -= slots
	wrote, queue, cluster, inFlight := grant(1, 0), grant(1, 0), grant(1, 0), grant(1, 1)
	if l.laneWidth < wideLaneWidth && left >= chartsAndLog+slots {
		each, left = 2, left-slots
	}
	asked, told := 1+grant(slots, chartsAndLog), 1+grant(1, chartsAndLog)
	wrote += grant(1, chartsAndLog)
	network += grant(network, chartsAndLog)

	above := []band{{"cluster", cluster, one(column.cluster)}, single("clients", column.clients), single("Service", column.service), {"network", network, column.network}}
	below := []band{
		{"in flight", inFlight, column.inFlight}, {"queue", queue, one(column.queue)},
		{"asked", asked, column.asked}, {"told", told, column.told}, {"wrote", wrote, column.wrote},
	}
	l.bands = func(columns []column) []band {
		return slices.DeleteFunc(slices.Concat(above, r.bands(columns, slots, each), below), func(b band) bool { return b.rows == 0 })
	}
	return room - left
}
