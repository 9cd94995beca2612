package plots

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// A figure names signals and metrics in plain words, and never by their identifiers.

// signalHeading returns the plain name of a signal.
func (f *figure) signalHeading(name string) string {
	return cmp.Or(f.run.Signal(name).Heading, record.InWords(name))
}

// metricHeading returns the plain name of a metric, without that of its signal.
func metricHeading(m record.Metric) string {
	return cmp.Or(m.Heading, record.InWords(strings.TrimPrefix(m.Name, m.Signal+".")))
}

// fullMetricHeading returns the plain name of a metric, with that of its signal.
func (f *figure) fullMetricHeading(m record.Metric) string {
	if m.Signal == "" {
		return metricHeading(m)
	}
	return metricHeading(m) + " of " + f.signalHeading(m.Signal)
}

// identifier matches a word in camel case, or words joined by dots.
var identifier = regexp.MustCompile(`\b[a-z]+(?:[A-Z]\w*|\.[a-z]\w*)+`)

// inPlainWords replaces the identifiers of signals and metrics in a text that the diagnosis wrote.
func (f *figure) inPlainWords(text string) string {
	return identifier.ReplaceAllStringFunc(text, func(name string) string {
		switch i := f.run.MetricIndex(name); {
		case laneNamed(f.run, name) != nil:
			return name
		case i >= 0:
			return f.fullMetricHeading(f.run.Metrics[i])
		case f.run.SignalIndex(name) >= 0:
			return f.signalHeading(name)
		default:
			return name
		}
	})
}

// mostCaption is the most characters that a caption has, unless a lane's outcome alone is longer.
const mostCaption = 110

// sentence returns a lane's outcome, with as much of its cause as a caption of the given length has room for. The
// table and `why` have the rest.
func (f *figure) sentence(l *record.Lane, most int) string {
	s := l.Summary
	outcome, cause := f.inPlainWords(s.Outcome), f.inPlainWords(s.Cause)
	if worst := f.diagnosis(l).Worst(); worst != nil {
		detail := f.inPlainWords(strings.TrimSpace(worst.Subject + " " + worst.Detail))
		if worst.Harm == record.Unavailable || worst.Harm == record.DataLoss { // labels and bars give the total, so the caption must too
			detail = f.inPlainWords(f.diagnosis(l).Outcome(worst))
		}
		switch {
		case worst.Code == record.Objective:
			outcome, cause = detail, ""
		case l.IsFleet() && s.Missed != "" && worst.Severity == record.Info: // the labels sum up the fleet, and one cluster's time would differ from them
			outcome = f.inPlainWords(s.Missed)
		case len(outcome) > most || cause != "" && len(outcome+cause) > most && len(detail+cause) <= most:
			outcome = detail
		}
		if outcome == detail && f.differsFromSettling(l, worst) {
			outcome += " (from " + f.run.When(worst.From) + " to " + f.run.When(worst.To) + ")"
		}
	}
	for _, rest := range []string{cause, s.Alerts} {
		if rest != "" && len(outcome+rest) <= most {
			return outcome + "; " + rest
		}
	}
	return outcome
}

// differsFromSettling reports whether a finding is an overshoot of a count that the figure shows beside a longer
// settling time. The settling time starts earlier, at the disturbance.
func (f *figure) differsFromSettling(l *record.Lane, x *record.Finding) bool {
	if f.Kind != Response || x.Harm != record.Excess || x.Open() || x.Signal != f.Signals[0] || !f.run.Unit(x.Signal).IsCount() {
		return false
	}
	took := f.metric(l, x.Signal, "settlingTime")
	return !took.IsNever() && record.FromSeconds(float64(took)) > x.To-x.From
}
