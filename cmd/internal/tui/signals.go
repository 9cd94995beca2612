package tui

import (
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// loopSignals returns the signals that show the plant's state: the dials, and the controlled signal after its
// setpoint. The control signal is shown later, with the controller's decision.
func loopSignals(r *record.Recording) []record.Signal {
	signals := slices.DeleteFunc(r.Dials(), func(s record.Signal) bool { return isControl(r, s.Name) })
	place := func(name string) int {
		return slices.IndexFunc(signals, func(s record.Signal) bool { return s.Name == name })
	}
	controlled := r.Signal(r.Controlled())
	if controlled.Name == "" || place(controlled.Name) >= 0 {
		return signals
	}
	if place(controlled.Setpoint) < 0 {
		signals = append(signals, r.Signal(controlled.Setpoint))
	}
	return slices.Insert(signals, place(controlled.Setpoint)+1, controlled)
}

func isControl(r *record.Recording, signal string) bool {
	return slices.ContainsFunc(r.Signals, func(s record.Signal) bool { return s.Control == signal })
}

// label returns the word for a signal's row. A label that needs a phrase to complete it is for a fleet.
func label(s record.Signal) string { return pick(s.Phrase == "", s.Title(), s.Name) }

// signalPriority returns the priority of a signal's row. counts is the priority of a plain count and of its setpoint.
func (t *runIndex) signalPriority(s record.Signal, counts priority) priority {
	switch {
	case s.Dial != 0 && (t.decides() || s.Setpoint != "" || s.Name == t.Setpoint(t.Controlled())):
		return essential
	case s.Dial != 0:
		return pick(s.Belief != "", important, spare)
	case t.Signal(s.Setpoint).Demand: // if the counted entities have symbols, those say more
		return pick(t.displays(record.AsMarks), spare, essential)
	default:
		return counts
	}
}

func signalSections(t *runIndex, counts priority) (sections []section) {
	for _, s := range loopSignals(t.Recording) {
		sections = append(sections, signalRow(t.signalPriority(s, counts), label(s), s, column.trueValueCell))
	}
	return sections
}

func (c column) signal(name string) float64 { return c.Value(c.run.Series(c.Lane, name)) }

// tolerance returns how far two values of a signal may differ and still be called the same.
func (c column) tolerance(s record.Signal) float64 {
	switch {
	case s.Unit.IsCount():
		return 0
	case s.Unit.IsPercent():
		return 100 * analysis.SettlingBand
	default:
		return analysis.SettlingBand * analysis.Scale(c.run.SetpointStep(c.Lane, s.Name), c.run.Series(c.Lane, s.Setpoint).At(c.End))
	}
}

// trueValueCell shows a signal's true value, and how far that is from its setpoint or from the controller's belief.
func (c column) trueValueCell(s record.Signal) cell {
	value := c.signal(s.Name)
	text := format(value, s.Unit)
	if span := c.spanOn(s.Title()); span != nil {
		text += " " + strings.ToUpper(span.Name)
		return newCell(term.Bad, text+pick(span.From == c.Now, "", ", for "+c.lasted(span)), text)
	}
	switch off := value - c.signal(s.Setpoint); {
	case math.Abs(value) >= record.Diverged:
		return newCell(term.Bad, "DIVERGED")
	case s.Name == c.run.Setpoint(c.run.Controlled()):
		return c.setpoint(s, value)
	case s.Setpoint == "":
		return newCell(term.Plain, text)
	case math.Abs(off) <= c.tolerance(s):
		return newCell(term.Good, text)
	default:
		way := pick(s.Unit.IsCount(), pick(off > 0, " too many", " short"), pick(off > 0, " high", " low"))
		return newCell(c.gapStyle(s), text+", "+format(math.Abs(off), s.Unit)+way, text+","+way, text)
	}
}

// gapStyle marks a gap from the setpoint only while a finding is open, since a part may allow one, as a rollout does.
func (c column) gapStyle(s record.Signal) term.Style {
	allowed := func(f *record.Finding) bool { return f.Harm == record.Work }
	open := slices.DeleteFunc(c.diagnosis.OpenAt(c.Now, record.ID(c.Position)), allowed)
	return pick(len(open) == 0 || c.run.Signal(s.Setpoint).Demand, term.Plain, term.Bad)
}

// setpoint shows a setpoint and, if it differs, the value that the controller last read.
func (c column) setpoint(s record.Signal, value float64) cell {
	text := format(value, s.Unit)
	b, reads := c.believed(s)
	switch thinks := format(b.Value, s.Unit); {
	case !reads || !b.Known || thinks == text:
		return newCell(term.Plain, text)
	case b.Live():
		return newCell(term.Warn, text+"; it last read "+thinks, text+"; last read "+thinks, text+"; read "+thinks)
	default:
		return newCell(term.Warn, text+" ≠ it thinks "+thinks, text+" ≠ thinks "+thinks)
	}
}

// believed returns the controller's belief about a signal, and reports whether the controller ever reads the signal.
func (c column) believed(s record.Signal) (record.Believed, bool) {
	switch b := c.beliefs[s.Name]; {
	case b != nil:
		return b.At(c.instant()), true
	case s.Belief == "" || c.Decider == "" || c.Owns(c.Decider):
		return record.Believed{}, false
	case c.Gauge == nil:
		return record.Believed{}, true
	default: // it is the controller alongside that reads it
		return record.Believed{Known: true, Value: c.Gauge.Read.Value, Read: c.Gauge}, true
	}
}

// beliefSections has a row for each signal that some lane's controller reads, but for the setpoint.
func beliefSections(t *runIndex, counts priority) (sections []section) {
	for _, s := range loopSignals(t.Recording) {
		switch read := t.any(func(k *laneIndex) bool { return k.beliefs[s.Name] != nil }); {
		case s.Belief != "" && (read || t.decides()):
			sections = append(sections, rowOf(essential, "measured", func(c column) cell { return c.measured(s) }))
		case s.Setpoint != "" && read:
			sections = append(sections, rowOf(pick(t.decides(), spare, t.signalPriority(s, counts)), "believes", func(c column) cell { return c.beliefCell(s) }))
		}
	}
	return sections
}

// noBelief returns a cell that explains why a controller has no belief.
func (c column) noBelief(reads bool) cell {
	switch {
	case !reads:
		return newCell(term.Dim, "it never reads it", "never reads it")
	case c.Down != nil:
		return newCell(term.Warn, "nothing: it is down", "nothing (down)")
	case c.Started > 0 && c.Reconcile == nil:
		return newCell(term.Warn, "nothing since its restart", "nothing yet")
	default:
		return newCell(term.Dim, "nothing")
	}
}

// beliefCell gives the controller's count, beside the truth if it is wrong.
func (c column) beliefCell(s record.Signal) cell {
	b, reads := c.believed(s)
	if !reads || !b.Known {
		return c.noBelief(reads)
	}
	of := c.beliefs[s.Name].Of
	value, truth, noun := format(b.Value, s.Unit), c.signal(of), pick(of == s.Name, "", " "+of)
	long := value + noun
	if b.Made != 0 {
		long += " (read " + format(b.Value-float64(b.Made), s.Unit) + pick(b.Made > 0, ", +", ", ") + record.Number(float64(b.Made)) + ")"
	}
	switch actual := " ≠ " + format(truth, s.Unit); {
	case b.Wrong(truth, c.tolerance(s)):
		return newCell(term.Warn, long+actual, value+noun+actual, value+actual)
	case b.Value != truth && b.Read != nil:
		age := b.Age(min(c.Now, c.End)).String()
		return newCell(term.Plain, value+noun+", read "+age+" ago", value+", "+age+" ago", value)
	default:
		return newCell(term.Plain, long, value+noun, value)
	}
}

// measured gives a sensor's last reading, and how long ago that was true.
func (c column) measured(s record.Signal) cell {
	b, reads := c.believed(s)
	if !reads || !b.Known {
		return c.noBelief(reads)
	}
	if w := c.decisionTerms(); w != nil && w.Found != 0 && b.Read != nil && c.Decision.Reconcile == b.Read.Reconcile {
		b.Value = w.Found
	}
	value, style := format(b.Value, s.Unit), term.Plain
	if truth := c.signal(s.Name); b.Wrong(truth, c.tolerance(s)) && value != format(truth, s.Unit) {
		value, style = "≠ "+value, term.Warn
	}
	age := b.Age(min(c.Now, c.End))
	if age < record.Late {
		return newCell(style, value)
	}
	return newCell(style, value+", "+age.String()+" old", value+", "+age.String(), value)
}

// fleetSections are the rows of lanes that have too many clusters to list.
func fleetSections(t *runIndex) (sections []section) {
	for _, s := range t.FleetSignals() {
		sections = append(sections, signalRow(essential, s.Title(), s, column.sum))
	}
	if t.any(func(k *laneIndex) bool { return k.slowestCluster() != nil }) {
		sections = append(sections, rowOf(important, "slowest", column.slowest))
	}
	return append(sections, troubleSections(t)...)
}

// slowestCluster returns the cluster of a fleet that was off its spec for longest, or nil.
func (k *laneIndex) slowestCluster() *record.SlowCluster {
	if k.Fleet == nil {
		return nil
	}
	return k.Fleet.Slowest
}

// slowest shows the progress of the fleet's slowest cluster, from the time that it leaves its spec.
func (c column) slowest() cell {
	switch s := c.slowestCluster(); {
	case s == nil || c.Now < s.From:
		return newCell(term.Dim, "none yet")
	case c.Now >= s.To:
		took := (s.To - s.From).String()
		return newCell(term.Plain, s.Cluster+" took "+took, s.Cluster+" "+took)
	case c.Now >= s.Answered:
		return newCell(term.Warn, s.Cluster+" is recovering", s.Cluster+" recovering")
	case s.Unwatched:
		return newCell(term.Bad, s.Cluster+" is not watched", s.Cluster+" unwatched")
	default:
		return newCell(term.Bad, s.Cluster+" awaits a write", s.Cluster+" waits")
	}
}

// sum shows one of the signals that summarize a fleet.
func (c column) sum(s record.Signal) cell {
	if c.spanOn(s.Title()) != nil {
		return c.trueValueCell(s)
	}
	value, style := c.signal(s.Name), term.Plain
	text := format(value, s.Unit)
	switch {
	case s.Unit.IsShare():
		text, style = format(100*value, decl.Percent), pick(value < 1, term.Bad, term.Plain)
	case s.Setpoint != "":
		want := c.signal(s.Setpoint)
		text, style = text+" of "+record.Number(want), pick(value != want, c.gapStyle(s), term.Plain)
	case s.Phrase != "":
		text = record.Number(value)
	}
	if s.Summed && c.IsFleet() {
		return newCell(style, joinNonEmpty(" ", text, s.Phrase, "in total"), text+" total", text)
	}
	return newCell(style, joinNonEmpty(" ", text, s.Phrase), pick(s.Unit.IsCount() || s.Unit.IsShare(), text, format(value, s.Unit)))
}

// format formats a value as the log does, and rounds away the tiny remainder of a settled error.
func format(x float64, unit record.Unit) string {
	switch {
	case math.Abs(x) >= record.Diverged && !unit.IsSize():
		return pick(x > 0, "∞", "-∞")
	case unit.IsPercent():
		return record.Value(math.Round(x)).Format(unit)
	default:
		return record.Value(math.Round(x*1e6) / 1e6).Format(unit)
	}
}
