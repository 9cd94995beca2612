package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// The limits on a file.
const (
	MaxBytes   = 16 << 20
	maxRows    = 500_000
	maxColumns = 2_000
)

// Options resolve what a file leaves ambiguous. Messages refer to each option by
// its key in a scenario.
type Options struct {
	// Column is the value column's heading, a word of it, or its number from 1. If no
	// column matches, it is used as Series.
	Column string
	// Preferred is the heading to take among several, if Column is empty.
	Preferred string
	// Series picks the rows of one series, in a file with a row for each series
	// at each time.
	Series string
	// TimeColumn is the time column's heading or number.
	TimeColumn string
	// Unit is the unit of values that are written without one.
	Unit string
	// Capacity, unless zero, is the size that a percentage is of.
	Capacity float64
	Decimal  Decimal
	Dates    Order
	Times    Counting
	// Zone applies to the file's times and to Start, if they name no zone.
	Zone *time.Location
	// Start is time zero. Without it, clock times count from the earliest row.
	Start *Moment
	// Duration is the length of the run. It helps to find the day of a time without a
	// date, and to detect daylight saving changes.
	Duration time.Duration
}

// Series is what was read.
type Series struct {
	// Name is the heading of the column, after its series' name if it has one.
	Name string
	// Samples are in order of time. There is at least one, and no two share a time.
	Samples []Sample
	// Warnings say what was assumed, and how to state it.
	Warnings []Problem
	// Origin is the earliest row's time, if the file has clock times and there is no start. Otherwise it is nil.
	Origin *Moment
}

// Sample is one value, in the [Quantity]'s own unit.
type Sample struct {
	// At counts from the start, and is negative before it.
	At    time.Duration
	Value float64
	// Line is the row's line number, from 1. Written is its time as the file has it.
	Line    int
	Written string
}

// Problem is what is wrong with a file, or doubtful in it.
type Problem struct {
	// Line counts from 1. It is 0 if the whole file is at fault.
	Line       int
	What, Hint string
}

func (p *Problem) Error() string { return fmt.Sprintf("line %d: %s: %s", p.Line, p.What, p.Hint) }

// reader holds the state for reading one table.
type reader struct {
	*table
	Options
	warnings []Problem
	origin   *Moment
	// wall has each row's time, if they are full dates for which neither the file nor an option gives a zone.
	wall []time.Time
}

// Read returns the series of a quantity that a file holds.
func Read(data []byte, q Quantity, o Options) (*Series, *Problem) {
	rows, separator, problem := split(data)
	if problem != nil {
		return nil, problem
	}
	r := reader{Options: o}
	r.table, problem = findTable(rows, separator, o.TimeColumn)
	if problem != nil {
		return nil, problem
	}
	times, problem := r.times()
	if problem != nil {
		return nil, problem
	}
	picked, problem := r.pick(times)
	if problem != nil {
		return nil, problem
	}
	problem = r.checkClockChange(picked.rows, times)
	if problem != nil {
		return nil, problem
	}
	values, problem := r.values(picked, q)
	if problem != nil {
		return nil, problem
	}
	samples := make([]Sample, len(values))
	for i, n := range picked.rows {
		samples[i] = Sample{At: times[n], Value: values[i], Line: r.body[n].line, Written: r.timeText(r.body[n])}
	}
	samples, problem = inOrder(samples)
	if problem != nil {
		return nil, problem
	}
	return &Series{Name: picked.name, Samples: samples, Warnings: r.warnings, Origin: r.origin}, nil
}

// inOrder sorts samples, and drops those that merely repeat.
func inOrder(samples []Sample) ([]Sample, *Problem) {
	slices.SortStableFunc(samples, func(a, b Sample) int { return cmp.Compare(a.At, b.At) })
	for i, s := range samples[1:] {
		if before := samples[i]; s.At == before.At && s.Value != before.Value {
			return nil, &Problem{s.Line, fmt.Sprintf("the time %s has two values, here and on line %d", quote(s.Written), before.Line),
				"export one series, with times fine enough to tell its rows apart; if the clocks went back, add zone: with a name such as Europe/Berlin"}
		}
	}
	return slices.CompactFunc(samples, func(a, b Sample) bool { return a.At == b.At }), nil
}

func (r *reader) warn(line int, what, hint string) {
	r.warnings = append(r.warnings, Problem{line, what, hint})
}

// quote writes a cell for a message, cut short enough to leave room for the cause.
func quote(cell string) string {
	const longest = 60
	if runes := []rune(cell); len(runes) > longest {
		cell = string(runes[:longest]) + "…"
	}
	if quoted := strconv.Quote(cell); !strconv.CanBackquote(cell) || len(quoted) == len(cell)+2 {
		return quoted
	}
	return "'" + cell + "'" // Prometheus' labels are full of double quotes
}
