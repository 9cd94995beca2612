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

// loopSignals returns the signals that say how the plant stands: the dials, and the controlled
// signal after its setpoint. What the controller moves comes later, with its decision.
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

// signalRank ranks a signal's row, given the rank of a plain count and of its setpoint.
func (t *take) signalRank(s record.Signal, counts rank) rank {
	switch {
	case s.Dial != 0 && (t.decides() || s.Setpoint != "" || s.Name == t.Setpoint(t.Controlled())):
		return essential
	case s.Dial != 0:
		return pick(s.Belief != "", important, spare)
	case t.Signal(s.Setpoint).Demand: // the marks of what it counts say more, if there are any
		return pick(t.displays(record.AsMarks), spare, essential)
	default:
		return counts
	}
}

func signalSections(t *take, counts rank) (sections []section) {
	for _, s := range loopSignals(t.Recording) {
		sections = append(sections, signalRow(t.signalRank(s, counts), label(s), s, column.truth))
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

// truth gives a signal's value, with how far that is from its setpoint or from what the controller takes it for.
func (c column) truth(s record.Signal) cell {
	value := c.signal(s.Name)
	text := format(value, s.Unit)
	if span := c.spanOn(s.Title()); span != nil {
		text += " " + strings.ToUpper(span.Name)
		return say(term.Bad, text+pick(span.From == c.Now, "", ", for "+c.lasted(span)), text)
	}
	switch off := value - c.signal(s.Setpoint); {
	case math.Abs(value) >= record.Diverged:
		return say(term.Bad, "DIVERGED")
	case s.Name == c.run.Setpoint(c.run.Controlled()):
		return c.setpoint(s, value)
	case s.Setpoint == "":
		return say(term.Plain, text)
	case math.Abs(off) <= c.tolerance(s):
		return say(term.Good, text)
	default:
		way := pick(s.Unit.IsCount(), pick(off > 0, " too many", " short"), pick(off > 0, " high", " low"))
		return say(c.gapStyle(s), text+", "+format(math.Abs(off), s.Unit)+way, text+","+way, text)
	}
}

// gapStyle marks a gap from the setpoint only while a finding is open, since a part may allow one, as a rollout does.
func (c column) gapStyle(s record.Signal) term.Style {
	allowed := func(f *record.Finding) bool { return f.Harm == record.Work }
	open := slices.DeleteFunc(c.diagnosis.OpenAt(c.Now, record.ID(c.Position)), allowed)
	return pick(len(open) == 0 || c.run.Signal(s.Setpoint).Demand, term.Plain, term.Bad)
}

// setpoint gives one, and what the controller last read it to be if that differs.
func (c column) setpoint(s record.Signal, value float64) cell {
	text := format(value, s.Unit)
	b, reads := c.believed(s)
	switch thinks := format(b.Value, s.Unit); {
	case !reads || !b.Known || thinks == text:
		return say(term.Plain, text)
	case b.Live():
		return say(term.Warn, text+"; it last read "+thinks, text+"; last read "+thinks, text+"; read "+thinks)
	default:
		return say(term.Warn, text+" ≠ it thinks "+thinks, text+" ≠ thinks "+thinks)
	}
}

// believed returns what the controller takes a signal to be, and reports whether it ever reads that.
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
func beliefSections(t *take, counts rank) (sections []section) {
	for _, s := range loopSignals(t.Recording) {
		switch read := t.any(func(k *track) bool { return k.beliefs[s.Name] != nil }); {
		case s.Belief != "" && (read || t.decides()):
			sections = append(sections, rowOf(essential, "measured", func(c column) cell { return c.measured(s) }))
		case s.Setpoint != "" && read:
			sections = append(sections, rowOf(pick(t.decides(), spare, t.signalRank(s, counts)), "believes", func(c column) cell { return c.believes(s) }))
		}
	}
	return sections
}

// ignorance says why a controller has no belief.
func (c column) ignorance(reads bool) cell {
	switch {
	case !reads:
		return say(term.Dim, "it never reads it", "never reads it")
	case c.Down != nil:
		return say(term.Warn, "nothing: it is down", "nothing (down)")
	case c.Started > 0 && c.Reconcile == nil:
		return say(term.Warn, "nothing since its restart", "nothing yet")
	default:
		return say(term.Dim, "nothing")
	}
}

// believes gives the controller's count, beside the truth if it is wrong.
func (c column) believes(s record.Signal) cell {
	b, reads := c.believed(s)
	if !reads || !b.Known {
		return c.ignorance(reads)
	}
	of := c.beliefs[s.Name].Of
	value, truth, noun := format(b.Value, s.Unit), c.signal(of), pick(of == s.Name, "", " "+of)
	long := value + noun
	if b.Made != 0 {
		long += " (read " + format(b.Value-float64(b.Made), s.Unit) + pick(b.Made > 0, ", +", ", ") + record.Number(float64(b.Made)) + ")"
	}
	switch actual := " ≠ " + format(truth, s.Unit); {
	case b.Wrong(truth, c.tolerance(s)):
		return say(term.Warn, long+actual, value+noun+actual, value+actual)
	case b.Value != truth && b.Read != nil:
		age := b.Age(min(c.Now, c.End)).String()
		return say(term.Plain, value+noun+", read "+age+" ago", value+", "+age+" ago", value)
	default:
		return say(term.Plain, long, value+noun, value)
	}
}

// measured gives a sensor's last reading, and how long ago that was true.
func (c column) measured(s record.Signal) cell {
	b, reads := c.believed(s)
	if !reads || !b.Known {
		return c.ignorance(reads)
	}
	if w := c.working(); w != nil && w.Found != 0 && b.Read != nil && c.Decision.Reconcile == b.Read.Reconcile {
		b.Value = w.Found
	}
	value, style := format(b.Value, s.Unit), term.Plain
	if truth := c.signal(s.Name); b.Wrong(truth, c.tolerance(s)) && value != format(truth, s.Unit) {
		value, style = "≠ "+value, term.Warn
	}
	age := b.Age(min(c.Now, c.End))
	if age < record.Late {
		return say(style, value)
	}
	return say(style, value+", "+age.String()+" old", value+", "+age.String(), value)
}

// fleetSections are the rows of lanes that have too many clusters to list.
func fleetSections(t *take) (sections []section) {
	for _, s := range t.FleetSignals() {
		sections = append(sections, signalRow(essential, s.Title(), s, column.sum))
	}
	if t.any(func(k *track) bool { return k.straggler() != nil }) {
		sections = append(sections, rowOf(important, "slowest", column.slowest))
	}
	return append(sections, troubleSections(t)...)
}

// straggler returns the longest time that a member of a fleet was off its spec, or nil.
func (k *track) straggler() *record.SlowCluster {
	if k.Fleet == nil {
		return nil
	}
	return k.Fleet.Slowest
}

// slowest says how that member is getting on, from when it leaves its spec.
func (c column) slowest() cell {
	switch s := c.straggler(); {
	case s == nil || c.Now < s.From:
		return say(term.Dim, "none yet")
	case c.Now >= s.To:
		took := (s.To - s.From).String()
		return say(term.Plain, s.Cluster+" took "+took, s.Cluster+" "+took)
	case c.Now >= s.Answered:
		return say(term.Warn, s.Cluster+" is on its way", s.Cluster+" on its way")
	case s.Unwatched:
		return say(term.Bad, s.Cluster+" is not watched", s.Cluster+" unwatched")
	default:
		return say(term.Bad, s.Cluster+" awaits a write", s.Cluster+" waits")
	}
}

// sum gives one of the signals that sum up a fleet.
func (c column) sum(s record.Signal) cell {
	if c.spanOn(s.Title()) != nil {
		return c.truth(s)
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
	return say(style, words(" ", text, s.Phrase), pick(s.Unit.IsCount() || s.Unit.IsShare(), text, format(value, s.Unit)))
}

// format writes a value as the log does, without what is left of a settled error.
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
