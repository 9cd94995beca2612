package tui

const (
	leastWidth, leastHeight = 60, 22
	// gutter is the width of the labels left of the lanes.
	gutter         = 10
	leastLaneWidth = 17
	// A roomy lane can list entities by name, and a wide lane can show all of an entity on one row.
	roomyLaneWidth, wideLaneWidth = 28, 70
	noteRows, axisRows            = 2, 2
)

// layout is how the screen is divided. It depends on the window and the run but not on the cursor, so nothing jumps
// while the user steps.
type layout struct {
	lanes, laneWidth int
	// sections are the run's sections, and rows holds the number of rows of each.
	sections []section
	rows     []int
	// pictureRows is the height of the cluster view, if that is shown in place of the sections.
	pictureRows int
	// charts is how many lanes are charted, each chartRows high.
	charts, chartRows                  int
	chartTop, noteTop, logTop, logRows int
}

func (m *model) tooSmall() bool { return m.width < leastWidth || m.height < leastHeight }

func (m *model) layout() layout {
	const leastLog = 3
	if m.showsCluster {
		return m.clusterLayout()
	}
	l := layout{lanes: min(len(m.lanes), (m.width-gutter)/leastLaneWidth), sections: m.sections, charts: 1, chartRows: 3}
	if m.focus {
		l.lanes = 1
	}
	l.laneWidth = (m.width - gutter) / l.lanes
	room := m.height - (2 + l.chartRows + axisRows + noteRows + 1 + leastLog + 1)
	laneRows := l.grant(room, m.curves)
	if m.curves {
		l.fitCurves(room - laneRows)
	} else {
		l.fitLines(room - laneRows)
	}
	l.chartTop = 2 + laneRows
	l.noteTop = l.chartTop + l.charts*l.chartRows + axisRows
	l.logTop = l.noteTop + noteRows
	l.logRows = m.height - l.logTop - 2
	return l
}

// fitLines gives the charts some of the spare rows, and the log the rest.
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

// fitCurves is like fitLines, but gives most of the rows to the charts, because a curve is the main result.
func (l *layout) fitCurves(spare int) {
	const leastEach, mostEach, mostAlone = 5, 8, 16
	rows := l.chartRows + max(spare, 0)*5/6 + min(max(spare, 0), 1)
	l.chartRows = min(rows, mostAlone)
	if l.lanes > 1 && rows >= leastEach*l.lanes {
		l.charts, l.chartRows = l.lanes, min(rows/l.lanes, mostEach)
	}
}

// grant gives rows to the sections' requests in order of priority, until room runs out. It returns the rows used.
func (l *layout) grant(room int, curves bool) (used int) {
	const forCurve, forChartsAndLog = 3, 10
	l.rows = make([]int, len(l.sections))
	for r := essential; r <= lowest; r++ {
		left := room - used
		switch {
		case r >= spare:
			left -= forChartsAndLog
		case r > forCurves && curves:
			left -= forCurve
		}
		for i, s := range l.sections {
			for _, c := range s.requests {
				if c.rank == r && l.laneWidth >= c.leastWidth && (c.mostWidth == 0 || l.laneWidth < c.mostWidth) {
					rows := max(min(c.rows, left), 0)
					l.rows[i], left, used = l.rows[i]+rows, left-rows, used+rows
				}
			}
		}
	}
	return used
}

// bands returns the rows under the lanes' names. Their total height does not depend on the cursor.
func (l *layout) bands(columns []column) (bands []band) {
	for i, s := range l.sections {
		if l.rows[i] > 0 {
			bands = append(bands, s.bands(columns, l.rows[i])...)
		}
	}
	return bands
}

// shows reports whether some row gives a signal's value.
func (l *layout) shows(signal string) bool {
	for i, s := range l.sections {
		if s.signal == signal && l.rows[i] > 0 {
			return true
		}
	}
	return false
}
