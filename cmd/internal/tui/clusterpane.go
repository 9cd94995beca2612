package tui

import (
	"fmt"

	"github.com/loopsim/loopsim/cmd/internal/diagram"
	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/plots/cluster"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

const (
	// leastPictureWidth is the width below which lanes are not drawn side by side, and pictureGap is the space between them.
	leastPictureWidth, pictureGap = 76, 2
	// A picture takes up to fullPictureRows before the chart and the log get any.
	fullPictureRows = 30
)

func (m *model) toggleCluster() {
	m.showsCluster = !m.showsCluster
	m.relayout()
}

// clusterLayout divides the screen when the cluster view takes the place of the table.
func (m *model) clusterLayout() layout {
	const logRows, chartRows = 4, 4
	l := layout{lanes: min(max((m.width+pictureGap)/(leastPictureWidth+pictureGap), 1), len(m.lanes)), chartRows: chartRows}
	if m.focus {
		l.lanes = 1
	}
	l.laneWidth = (m.width + pictureGap) / l.lanes
	l.pictureRows = m.height - (2 + axisRows + noteRows + 1)
	if l.pictureRows-(1+logRows) >= fullPictureRows-logRows {
		l.logRows = max(logRows, (l.pictureRows-fullPictureRows-chartRows)/2)
		l.pictureRows -= 1 + l.logRows
	}
	if l.pictureRows-chartRows >= fullPictureRows {
		l.charts, l.pictureRows = 1, l.pictureRows-chartRows
	}
	l.chartTop = 2 + l.pictureRows
	l.noteTop = l.chartTop + l.charts*l.chartRows + axisRows
	l.logTop = l.noteTop + noteRows
	return l
}

// pictureSize returns the size of picture that suits some columns and rows. A cell is about twice as tall as it is wide.
func pictureSize(columns, rows int) cluster.Size {
	return pick(columns >= 5*rows && columns >= 120, cluster.Wide, cluster.Half)
}

// clusterView returns the lane's layout at a size. It is computed on first use.
func (k *laneIndex) clusterView(r *record.Recording, size cluster.Size) *cluster.View {
	if k.clusterViews[size] == nil {
		k.clusterViews[size] = cluster.NewSized(r, k.Lane, size)
	}
	return k.clusterViews[size]
}

// drawClusters returns the lanes' names, and their pictures beneath.
func (m *model) drawClusters(l layout, states []replay.State) []string {
	width := l.laneWidth - pictureGap
	rows := make([]*row, 1+l.pictureRows)
	for y := range rows {
		rows[y] = newRow(m.width)
	}
	for i := range states {
		k, s, left := m.lanes[m.scroll+i], &states[i], i*l.laneWidth
		rows[0].to(left).within(left+width, func() { m.clusterHeading(rows[0], l, m.scroll+i, s) })
		picture := k.clusterView(m.Recording, pictureSize(width, l.pictureRows)).At(record.Instant{At: min(s.Now, k.End), After: record.ID(s.Position)})
		for y, spans := range diagram.Draw(&picture, width, l.pictureRows) {
			r := rows[1+y].to(left)
			for _, span := range spans {
				r.add(span.Style, span.Text)
			}
		}
	}
	lines := make([]string, len(rows))
	for y, r := range rows {
		lines[y] = r.String()
	}
	return lines
}

func (m *model) clusterHeading(r *row, l layout, lane int, s *replay.State) {
	k, chosen := m.lanes[lane], lane == m.lane
	r.add(term.Accent, pick(chosen, "▸", " ")).add(pick(chosen, term.Picked, term.Bold), term.Shorten(term.Clean(k.Name), l.laneWidth/2))
	if verdict := k.verdictAt(s.Now, s.Position); verdict != "" {
		r.add(report.VerdictStyle(verdict), " "+verdict.Mark())
	}
	if l.lanes < len(m.lanes) {
		r.add(term.Dim, fmt.Sprintf("  lane %d of %d", lane+1, len(m.lanes)))
	}
}
