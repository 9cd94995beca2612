package sheet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/loopsim/loopsim/scenarios/internal/pattern"
)

// Counting is what a column of times counts, if they are not dates.
type Counting string

// The ways of counting.
const (
	Seconds      Counting = "seconds"
	Milliseconds Counting = "milliseconds"
	Minutes      Counting = "minutes"
	Hours        Counting = "hours"
	// Elapsed is hours, minutes and seconds with colons between them.
	Elapsed Counting = "elapsed"
	// Epoch is Unix time, in whichever unit gives a date of this century.
	Epoch Counting = "epoch"
	// Serial is a spreadsheet's days, since the end of 1899.
	Serial Counting = "serial"
)

var (
	steps          = map[Counting]time.Duration{Seconds: time.Second, Milliseconds: time.Millisecond, Minutes: time.Minute, Hours: time.Hour}
	elapsedHeading = pattern.Lazy(`(?i)elapsed|since|duration`)
)

// times returns the time of each row of the body, from the start.
func (r *reader) times() ([]time.Duration, *Problem) {
	if r.kinds[r.time] == number {
		return r.countedTimes()
	}
	if r.clock < 0 && r.isStopwatch() {
		return r.elapsedTimes(Point, 0)
	}
	cells := make([]rawTimestamp, len(r.body))
	for i, row := range r.body {
		var ok bool
		cells[i], ok = scanMoment(r.timeText(row))
		if !ok {
			return nil, r.notATime(row)
		}
	}
	named, problem := r.resolveZones(cells)
	if problem != nil {
		return nil, problem
	}
	for i, s := range cells {
		if row := r.body[i]; s.dated != cells[0].dated || (s.zone == nil) != (cells[0].zone == nil) || s.zoneName != cells[0].zoneName && s.zone == nil {
			return nil, &Problem{row.line, fmt.Sprintf("%s does not give its date and zone as %s does, on line %d", quote(r.timeText(row)),
				quote(r.timeText(r.body[0])), r.body[0].line), "write every time in the same format; if the clocks changed, add zone: with a name such as Europe/Dublin, or export in UTC"}
		}
	}
	times, problem := r.dates(cells)
	if problem != nil {
		return nil, problem
	}
	if !cells[0].dated {
		crossMidnights(times)
	}
	if name := cells[0].zoneName; name != "" && named == nil && cells[0].zone == nil && r.Zone == nil && r.Start != nil && r.Start.Zoned {
		r.warn(r.body[0].line, "the zone "+name+" has no single offset, so the zone of start is assumed", "add zone: with its offset, such as +01:00")
	}
	return r.fromStart(times, clockForm{dated: cells[0].dated, hasYear: cells[0].hasYear(), zoned: cells[0].zone != nil, named: named})
}

func (r *reader) notATime(row row) *Problem {
	const hint = "write times such as 2026-12-18 14:05:00, 14:05 or 90s, or remove the row"
	if r.timeText(row) == "" {
		return &Problem{row.line, "this row has no time", hint}
	}
	return &Problem{row.line, quote(r.timeText(row)) + " is not a time", hint}
}

// isStopwatch reports whether times such as 00:05:00 are lengths of time.
func (r *reader) isStopwatch() bool {
	if !spanPattern().MatchString(r.body[0].cell(r.time)) {
		return false
	}
	return r.Times == Elapsed || elapsedHeading().MatchString(r.header.cell(r.time)) || slices.ContainsFunc(r.body, func(row row) bool {
		m := spanPattern().FindStringSubmatch(row.cell(r.time))
		return m != nil && atoi(m[1]) >= 24
	})
}

// crossMidnights gives times of day their days. Unless they rise throughout,
// each is taken to be within twelve hours of the row above.
func crossMidnights(times []time.Time) {
	if slices.IsSortedFunc(times, time.Time.Compare) {
		return
	}
	for i := 1; i < len(times); i++ {
		times[i] = times[i].Add(times[i-1].Sub(times[i]).Round(day))
	}
}

// epochUnit returns the unit in which x is a Unix time from 2001 to 2096, or zero.
func epochUnit(x float64) time.Duration {
	for unit := time.Second; unit > 0; unit /= 1000 {
		if seconds := x * unit.Seconds(); seconds >= 1e9 && seconds < 4e9 {
			return unit
		}
	}
	return 0
}

// countedTimes reads a column of numbers as times.
func (r *reader) countedTimes() ([]time.Duration, *Problem) {
	mark, problem := r.decimal(r.time)
	if problem != nil {
		return nil, problem
	}
	var xs []float64
	var example row // the first row whose number needs a unit
	for _, row := range r.body {
		if _, ok := readSpan(row.cell(r.time), mark); ok {
			continue
		}
		digits, rest := cutNumber(row.cell(r.time))
		x, ok := readDigits(digits, mark)
		if !ok || rest != "" {
			return nil, r.notATime(row)
		}
		xs = append(xs, x)
		if x != 0 && example.line == 0 {
			example = row
		}
	}
	step := steps[r.Times]
	if step > 0 || example.line == 0 {
		return r.elapsedTimes(mark, step)
	}
	if u := readHeading(r.header.cell(r.time)); u.found && u.of == Duration {
		step = time.Duration(math.Round(u.scale * 1e9))
	}
	const year2000, year2100 = 36526, 73051
	cell, least := quote(example.cell(r.time)), slices.Min(xs)
	unit, serial := epochUnit(xs[0]), least >= year2000 && slices.Max(xs) < year2100
	switch pure := len(xs) == len(r.body); {
	case pure && (r.Times == Epoch || r.Times == "" && unit > 0 && (step == 0 || step == unit)):
		return r.epochTimes(xs, unit)
	case pure && serial && (r.Times == Serial || step == 0 && slices.ContainsFunc(xs, func(x float64) bool { return x != math.Trunc(x) })):
		return r.serialTimes(xs)
	case r.Times == Epoch || r.Times == Serial:
		return nil, &Problem{example.line, fmt.Sprintf("times is %s, but this column, with %s, is not in that format", r.Times, cell), "correct times, or remove it"}
	case step == 0 && serial:
		return nil, &Problem{example.line, cell + " could be a spreadsheet's date, or a number of seconds", "add times: serial or times: seconds"}
	case step == 0:
		r.warn(example.line, "the time "+cell+" has no unit, and is read as seconds from the start", "add times: seconds, milliseconds, minutes or hours")
	}
	return r.elapsedTimes(mark, cmp.Or(step, time.Second))
}

// elapsedTimes reads durations. A plain number is multiplied by step.
func (r *reader) elapsedTimes(mark Decimal, step time.Duration) ([]time.Duration, *Problem) {
	times := make([]time.Duration, len(r.body))
	for i, row := range r.body {
		var ok bool
		times[i], ok = readSpan(row.cell(r.time), mark)
		if ok {
			continue
		}
		x, ok := readDigits(row.cell(r.time), mark)
		if ns := math.Round(x * float64(step)); ok && math.Abs(ns) < math.MaxInt64/2 && (step > 0 || x == 0) {
			times[i] = time.Duration(ns)
			continue
		}
		return nil, r.notATime(row)
	}
	return times, nil
}

func (r *reader) epochTimes(xs []float64, unit time.Duration) ([]time.Duration, *Problem) {
	times := make([]time.Time, len(xs))
	for i, x := range xs {
		if unit == 0 || epochUnit(x) != unit {
			return nil, &Problem{r.body[i].line, quote(r.timeText(r.body[i])) + " is not a Unix time in the unit of the first row", "correct it, or say what the column counts with times"}
		}
		// A float64 holds this century's seconds to the microsecond, and no finer.
		times[i] = time.UnixMicro(int64(math.Round(x * float64(unit) / 1e3))).In(cmp.Or(r.Zone, time.UTC))
	}
	if r.Start != nil && !r.Start.Zoned && r.Zone == nil {
		r.warn(r.body[0].line, fmt.Sprintf("%s is %s UTC, and start has no zone, so UTC is assumed for it too", quote(r.timeText(r.body[0])), times[0].Format(time.DateTime)),
			fmt.Sprintf("give start its zone, as in %sZ or %[1]s+01:00", r.Start))
	}
	return r.fromStart(times, clockForm{dated: true, hasYear: true, zoned: true})
}

func (r *reader) serialTimes(xs []float64) ([]time.Duration, *Problem) {
	origin := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	times := make([]time.Time, len(xs))
	for i, x := range xs {
		// A spreadsheet saves as few as five decimals of a day, which is most of a second.
		times[i] = origin.Add(time.Duration(math.Round(x*day.Seconds())) * time.Second)
	}
	return r.fromStart(times, clockForm{dated: true, hasYear: true})
}
