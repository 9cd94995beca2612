package report

import (
	"fmt"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// alerts prints when each alert first fired in each lane, and each alert's condition.
func alerts(p *term.Page, r *record.Recording) {
	if len(r.Alerts) == 0 {
		return
	}
	var rows []row
	width := 0
	for i, a := range r.Alerts {
		row := row{label: a.Name}
		for j := range r.Lanes {
			row.cells = append(row.cells, alertCell(r, &r.Lanes[j], i))
		}
		rows, width = append(rows, row), max(width, term.Width(term.Clean(a.Name)))
	}
	table(p, "alert fired at", laneNames(r), rows)
	p.Line()
	for _, a := range r.Alerts {
		when := a.When
		if a.For > 0 {
			when += ", for " + a.For.Exact()
		}
		p.Hang("  "+p.Paint(term.Dim, term.Left(term.Clean(a.Name), width))+"  ", width+4, term.Dim, when)
	}
}

func alertCell(r *record.Recording, l *record.Lane, place int) cell {
	a, c := l.Alerts[place], cell{"never", term.Dim}
	switch {
	case a.Count > 1:
		c = cell{fmt.Sprintf("%s ×%d", r.When(a.Fired), a.Count), term.Plain}
	case a.Count == 1:
		c = cell{r.When(a.Fired), term.Plain}
	case len(a.Periods) > 0:
		c.text = "only pending"
	}
	c.style = valueStyle(l, record.AlertPrefix+r.Alerts[place].Name, c.style)
	return c
}

// alertResult is an alert in the JSON of a lane.
type alertResult struct {
	Name    string        `json:"name"`
	Expr    string        `json:"expr"`
	For     record.Time   `json:"for"`
	Fired   record.Time   `json:"fired"`
	Count   int           `json:"count"`
	Periods []alertPeriod `json:"periods"`
}

type alertPeriod struct {
	Pending  record.Time `json:"pending"`
	Fired    record.Time `json:"fired"`
	Resolved record.Time `json:"resolved"`
	Value    float64     `json:"value"`
}

func alertResults(r *record.Recording, l *record.Lane) (results []alertResult) {
	for i, a := range l.Alerts {
		result := alertResult{r.Alerts[i].Name, a.Expr, r.Alerts[i].For, a.Fired, a.Count, []alertPeriod{}}
		for _, s := range a.Periods {
			result.Periods = append(result.Periods, alertPeriod{s.From, s.Fired, s.To, record.Tidy(s.Value)})
		}
		results = append(results, result)
	}
	return results
}
