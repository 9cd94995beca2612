package spec

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/scenarios/internal/monitor"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// maxScrapes limits the work of monitoring a run, which grows with the run's duration.
const maxScrapes = 1_000_000

// Monitoring is a scenario's scrape settings and alerts.
type Monitoring struct {
	ScrapeInterval time.Duration
	Alerts         []monitor.Rule

	alertsAt []Problem
}

func (m *Monitoring) fields() []decl.Field {
	return []decl.Field{
		decl.Option("scrapeInterval", monitor.Millis(decl.Period(&m.ScrapeInterval)), "15s", "How often Prometheus scrapes and evaluates the alerts, starting at 0s. It is also the time between the samples of `run -o openmetrics`."),
		decl.Option("alerts", decl.List(&m.Alerts, (*monitor.Rule).Declare), "", "Prometheus alerts on the controller under test, in every lane. Each checks one condition, and sees only what is scraped."),
	}
}

// Metrics returns the scenario's metrics, in the order of a lane's Values.
func (s *Scenario) Metrics() []decl.Metric { return s.withAlerts(s.Shape.Metrics) }

func (m *Monitoring) withAlerts(metrics []decl.Metric) []decl.Metric {
	metrics = slices.Clip(metrics)
	for i := range m.Alerts {
		metrics = append(metrics, m.Alerts[i].Metric())
	}
	return metrics
}

// AlertWarning is a warning at the place of an alert.
func (m *Monitoring) AlertWarning(alert int, what, remedy string) Problem {
	p := m.alertsAt[alert]
	p.What, p.Hint = what, remedy
	return p
}

// CheckScrapes refuses a run that would need too many scrapes.
func (s *Scenario) CheckScrapes() *decl.Problem {
	if n := s.Duration / s.ScrapeInterval; n > maxScrapes {
		least := (s.Duration/maxScrapes + time.Second).Truncate(time.Second)
		return &decl.Problem{Key: "scrapeInterval", What: fmt.Sprintf("%s would be scraped %d times, and the limit is a million", s.Name, n), Hint: "make scrapeInterval at least " + decl.FormatDuration(least)}
	}
	return nil
}

func (d *decoder) alerts(root *tree.Node, s *Scenario) {
	if len(s.Alerts) == 0 || d.failures > 0 {
		return
	}
	if p := s.CheckScrapes(); p != nil {
		d.failIn(root, p)
	}
	for i, n := range root.Get("alerts").Each() {
		r := &s.Alerts[i]
		s.alertsAt = append(s.alertsAt, d.problem(n.Place, "", ""))
		switch {
		case slices.ContainsFunc(s.Alerts[:i], func(other monitor.Rule) bool { return decl.Same(other.Name, r.Name) }):
			d.failIn(n, &decl.Problem{Key: "name", What: "two alerts are named " + r.Name, Hint: "give each a name of its own"})
		case r.TakesRates() && r.Window < 2*s.ScrapeInterval:
			d.failIn(n, &decl.Problem{
				Key: "window", What: "a rate needs two scrapes in its window, and they are " + decl.FormatDuration(s.ScrapeInterval) + " apart",
				Hint: "make window at least twice scrapeInterval",
			})
		case r.For > s.Duration:
			d.warn(n.Get("for").Place, "the run ends before this alert could fire", "shorten for, or lengthen duration")
		}
	}
}

// alertHint returns a hint for a metric that looks like an alert's metric, but matches no alert.
func alertHint(typed string, names []string) string {
	if len(typed) < len(record.AlertPrefix) || !decl.Same(typed[:len(record.AlertPrefix)], record.AlertPrefix) {
		return ""
	}
	alerts := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !record.IsAlertMetric(name) })
	if len(alerts) == 0 {
		return "declare it under alerts"
	}
	return decl.Suggest(typed, alerts)
}
