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
	var laneRows int
	if m.roster != nil {
		laneRows = l.fitDatabase(m.roster, room)
	} else {
		laneRows = l.fitCounting(room)
	}
	spare := room - laneRows
	if spare > 0 {
		l.chartRows, spare = 4, spare-1
	}
	if l.lanes > 1 && spare-3 >= 3*l.lanes-l.chartRows {
		l.charts, l.chartRows = l.lanes, min((spare-3+l.chartRows)/l.lanes, 5)
	} else {
		l.chartRows += min(max(spare, 0)/3, 5)
	}
	l.chartTop = 2 + laneRows
	l.noteTop = l.chartTop + l.charts*l.chartRows + axisRows
	l.logTop = l.noteTop + noteRows
	l.logRows = m.height - l.logTop - 2
	return l
}

// fitCounting lists Pods and events one by one if there is room, and returns the rows used.
func (l *layout) fitCounting(room int) int {
	bands := countingBands(1, 1)
	if spare := room - heightOf(bands) - 1; l.laneWidth >= roomyLaneWidth && spare >= 10 {
		bands = countingBands(min(spare/3, 10), min(spare/8, 4))
	}
	l.bands = func([]column) []band { return bands }
	return heightOf(bands)
}

// fitDatabase gives each instance a row before the controller gets its own, and
// second rows to what is too long for one. It returns the rows used.
func (l *layout) fitDatabase(r *roster, room int) int {
	const leastInstances, mostInstances, chartsAndLog = 3, 10, 10
	head := []band{single("clients", column.clients), single("Service", column.service)}
	foot := []band{{"asked", 1, column.asked}, {"told", 1, column.told}}
	if r.partitioned {
		head = append(head, band{"network", 1, column.network})
	}
	slots, each := min(len(r.names), mostInstances, max(room-heightOf(head)-heightOf(foot), leastInstances)), 1
	left := func() int { return room - heightOf(head) - slots*each - heightOf(foot) }
	if left() > 0 {
		foot = append(foot, band{"wrote", 1, column.wrote})
	}
	if left() > 0 {
		foot = slices.Insert(foot, 0, single("queue", column.queue))
	}
	if left() > 0 {
		head = slices.Insert(head, 0, single("cluster", column.cluster))
	}
	if left() > 1 { // the chart has the first row that is spare
		foot = slices.Insert(foot, 0, band{"in flight", 1, column.inFlight})
	}
	if l.laneWidth < wideLaneWidth && left() >= chartsAndLog+slots {
		each = 2
	}
	for _, b := range []struct {
		label string
		more  int
	}{{"asked", slots}, {"told", 1}, {"wrote", 1}, {"network", 1}} {
		for _, bands := range [][]band{head, foot} {
			if i := slices.IndexFunc(bands, func(x band) bool { return x.label == b.label }); i >= 0 {
				bands[i].rows += min(b.more, max(left()-chartsAndLog, 0))
			}
		}
	}
	l.bands = func(columns []column) []band { return slices.Concat(head, r.bands(columns, slots, each), foot) }
	return room - left()
}
