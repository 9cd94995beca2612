package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/chart"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// laneCharts are the lanes' charts and the time bar. They are drawn once for a
// run and a layout, and a step only moves the cursor over them.
type laneCharts struct {
	*chart.Chart
	// until is the time up to which the charts are drawn: the end of the run, unless the future is hidden.
	until  record.Time
	signal string
	lanes  [][]chart.Line
	axis   []rune
	labels string
}

// chartLeft is where a chart's cells begin, after its lane's name and its scale.
const chartLeft = 16

func newLaneCharts(m *model) *laneCharts {
	rows := m.layout().chartRows
	c := &laneCharts{until: m.visibleUntil(), signal: cmp.Or(m.signal, m.Output)}
	run := *m.Recording
	run.Output, run.Duration = c.signal, m.Horizon()
	drawn := min(c.until, run.Duration)
	c.Chart = chart.New(&run, drawn, rows)
	c.Stretch(rows)
	c.Columns, c.KeepsBlanks = m.width-chartLeft-1, true
	for _, k := range m.lanes {
		lines := c.Draw(k.Lane, drawn)
		if len(lines) > rows { // a line beside the setpoint took a spare row
			lines = slices.Delete(lines, rows/2, rows/2+len(lines)-rows)
		}
		c.lanes = append(c.lanes, append(make([]chart.Line, rows-len(lines)), lines...))
	}
	c.axis, c.labels = c.Axis()
	if run.Duration < m.Duration {
		end := " … " + m.When(m.Duration)
		head, rest := term.Cut(c.labels, c.Columns+1-term.Width(end))
		if rest != "" && rest[0] != ' ' { // do not show half a label
			head = head[:strings.LastIndexByte(head, ' ')+1]
		}
		c.axis, c.labels = append(c.axis, '»'), term.Left(head, c.Columns+1-term.Width(end))+end
	}
	for _, t := range m.scope().disturbances {
		if t <= c.until || !m.futureHidden {
			c.axis[c.Column(t)] = '▲'
		}
	}
	for _, k := range m.shown() {
		for _, s := range k.verdicts {
			if x := c.Column(s.At); s.At <= c.until && c.axis[x] != '✗' {
				c.axis[x] = []rune(s.Verdict.Mark())[0]
			}
		}
	}
	return c
}

// reveal redraws the charts if more or less of the run may be shown.
func (c *laneCharts) reveal(m *model) {
	if c != nil && c.until != m.visibleUntil() {
		m.relayout()
	}
}

func (m *model) chartSignal(way direction) {
	all := m.Charted()
	now := slices.IndexFunc(all, func(s record.Signal) bool { return s.Name == m.signal })
	m.signal = all[(max(now, 0)+len(all)+int(way))%len(all)].Name
	m.relayout()
	m.notice = m.chart.Legend()
}

func cursorOver(cell rune) string {
	switch {
	case cell == '━':
		return "●"
	case cell == chart.Dot || cell == chart.Trouble || chart.IsOutput(cell) && cell != '█' && cell != '_':
		return string(cell)
	default:
		return "│"
	}
}

func (c *laneCharts) draw(m *model, l layout, states []replay.State) []string {
	var rows []string
	// If no row of the table shows the charted signal, the chart gives the signal's name and value.
	cursor, named := c.Column(m.cursor.At), c.signal != m.Output || !l.shows(c.signal)
	for i := range l.charts {
		lane := pick(l.charts == 1, m.lane, m.scroll+i)
		for y, line := range c.lanes[lane] {
			r := newRow(m.width)
			r.within(chartLeft-1, func() {
				if y == 0 {
					r.add(pick(lane == m.lane, term.Bold, term.Dim), term.Shorten(term.Clean(m.lanes[lane].Name), chartLeft-2-c.LabelWidth()))
				}
				if y == 1 && named {
					s := states[lane-m.scroll]
					value := record.Value(s.Value(m.Series(m.lanes[lane].Lane, c.signal))).Format(m.Unit(c.signal))
					r.add(term.Accent, newCell(term.Accent, "now "+value, value).within(chartLeft-2-term.Width(line.Label)))
				}
				r.to(chartLeft-1-term.Width(line.Label)).add(term.Dim, line.Label)
			})
			cells := line.Cells
			if cells == nil {
				cells = slices.Repeat([]rune{' '}, c.Columns)
			}
			r.add(term.Dim, "┤").add(term.Plain, string(cells[:cursor]))
			r.add(term.Accent, cursorOver(cells[cursor])).add(term.Dim, string(cells[cursor+1:]))
			rows = append(rows, r.String())
		}
	}
	bar := newRow(m.width).to(chartLeft-1).add(term.Dim, "└")
	for x, mark := range c.axis {
		switch {
		case x == cursor:
			bar.add(term.Accent, "◆")
		case mark == '✗':
			bar.add(term.Bad, "✗")
		case mark == '!':
			bar.add(term.Warn, "!")
		default:
			bar.add(pick(mark == '▲', term.Plain, term.Dim), string(mark))
		}
	}
	return append(rows, bar.String(), newRow(m.width).add(term.Dim, pick(named, term.Shorten(term.Clean(m.Total(m.Signal(c.signal), c.signal)), chartLeft-1), "")).to(chartLeft).add(term.Dim, c.labels).String())
}
