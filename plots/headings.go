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
		switch detail := f.inPlainWords(strings.TrimSpace(worst.Subject + " " + worst.Detail)); {
		case worst.Code == record.Objective:
			outcome, cause = detail, ""
		case len(outcome) > most || cause != "" && len(outcome+cause) > most && len(detail+cause) <= most:
			outcome = detail
		}
	}
	for _, rest := range []string{cause, s.Alerts} {
		if rest != "" && len(outcome+rest) <= most {
			return outcome + "; " + rest
		}
	}
	return outcome
}
