package spec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/scenarios/internal/sheet"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// csvKey is a key whose value is a time series, from a file or written out.
type csvKey struct {
	section, name string
	quantity      sheet.Quantity

	file, data, source string
	capacity           int64
	options            sheet.Options
}

// csvTypeName is the type name of a csvKey. [CSVTopic] lists the options that all such keys share.
const csvTypeName = "csv"

func (k *csvKey) path() string { return k.section + "." + k.name }

func (k *csvKey) declare() decl.Type {
	t := decl.Mapping(k.fields).Short("file")
	t.Name = csvTypeName
	return t
}

func (k *csvKey) fields() []decl.Field {
	o := &k.options
	unit := decl.Text(&o.Unit).Where(func(text string) *decl.Problem { return sheet.CheckUnit(text, k.quantity) })
	zone := decl.Type{Name: "time zone", Scalar: &decl.Scalar{Syntax: decl.AnyText, Set: func(text string) (string, *decl.Problem) {
		var problem *decl.Problem
		o.Zone, problem = sheet.ParseZone(text)
		return text, problem
	}}}
	return []decl.Field{
		decl.Option("file", decl.Text(&k.file), "", "A CSV file, by its path relative to the scenario's folder. A path alone can be given instead of the mapping."),
		decl.Option("data", decl.Text(&k.data), "", "Instead of file: the CSV text itself."),
		decl.Option("source", decl.Text(&k.source), "", "The name of the data in results. By default it is the file and its column."),
		decl.Option("column", decl.Text(&o.Column), "", "The column of values: its heading, a word of the heading, or its number from 1. Required if there are several columns and none has the name of this key."),
		decl.Option("series", decl.Text(&o.Series), "", "Which rows, in a file with a row for each series at each time."),
		decl.Option("unit", unit, "", "The unit of values that do not state one, such as GiB, MB/s, ms, percent or ratio. It overrides a unit in the heading."),
		decl.Option("capacity", decl.Size(&k.capacity), "", "The size that is 100%, to read sizes as a percentage."),
		decl.Option("decimal", decl.Word(&o.Decimal, sheet.Point, sheet.Comma), "", "The decimal separator, if the file is ambiguous, as 1,234 is."),
		decl.Option("timeColumn", decl.Text(&o.TimeColumn), "", "Which column has the times, by heading or number."),
		decl.Option("dates", decl.Word(&o.Dates, sheet.DayFirst, sheet.MonthFirst, sheet.YearFirst), "", "The order of a date's numbers, if the file is ambiguous, as 01/02/2026 is."),
		decl.Option("times", decl.Word(&o.Times, sheet.Seconds, sheet.Milliseconds, sheet.Minutes, sheet.Hours, sheet.Elapsed, sheet.Epoch, sheet.Serial), "",
			"What the times count, if they are not dates: time since the start, in a unit or as elapsed h:mm:ss; Unix time; or a spreadsheet's days."),
		decl.Option("zone", zone, "", "The time zone of the file's times, or of start, if they do not state one: UTC, an offset, or a name such as Europe/Berlin. By default both are assumed to be in the same zone."),
	}
}

// CSVTopic explains the forms that every key of type csv takes.
func CSVTopic() Topic {
	return withPaths("", []Topic{{
		Name: csvTypeName, Doc: "A csv is a time series: the path of a CSV file, or a mapping that also says how to read an ambiguous file.",
		Topics: fieldTopics(new(csvKey).fields()),
	}})[0]
}

// series reads a key's samples, and returns those within the run. If each sample holds until the next, the sample
// in force at the start is included. It returns nil on an error.
func (d *decoder) series(n *tree.Node, k *csvKey, s *Scenario, holds bool) []record.Measurement {
	name, data, ok := d.csvText(n, k, s)
	if !ok {
		return nil
	}
	k.options.Preferred, k.options.Capacity = k.name, float64(k.capacity)
	k.options.Start, k.options.Duration = d.clock.start, s.Duration
	read, problem := sheet.Read(data, k.quantity, k.options)
	if problem != nil {
		d.addError(d.csvProblem(n, k, name, *problem))
		return nil
	}
	for _, warning := range read.Warnings {
		d.report(&d.warnings, d.csvProblem(n, k, name, warning))
	}
	d.checkAligned(n, k, read)
	var samples []record.Measurement
	for _, x := range read.Samples {
		// This is the precision of the decimal seconds in a resolved scenario.
		switch at := x.At.Round(time.Microsecond); {
		case at > s.Duration, at < 0 && !holds:
		case at <= 0:
			samples = []record.Measurement{{Value: x.Value}}
		case len(samples) == 0 || samples[len(samples)-1].At < record.Time(at):
			samples = append(samples, record.Measurement{At: record.Time(at), Value: x.Value})
		}
	}
	if samples == nil || read.Samples[len(read.Samples)-1].At < 0 { // a load that ended before the run is of another day
		d.failOutside(n, k, cmp.Or(name, "data"), read.Samples)
		return nil
	}
	if k.source == "" {
		k.source = cmp.Or(filepath.ToSlash(k.file), "data") + ", " + read.Name
	}
	return samples
}

// unanchoredSeries is a series whose times count from its own earliest row.
type unanchoredSeries struct {
	path   string
	origin sheet.Moment
	length time.Duration
}

// checkAligned refuses two series that overlap on the clock and begin at different
// times. With no start, one would be shifted against the other.
func (d *decoder) checkAligned(n *tree.Node, k *csvKey, read *sheet.Series) {
	if read.Origin == nil || d.clock.refused {
		return
	}
	this := unanchoredSeries{k.path(), *read.Origin, read.Samples[len(read.Samples)-1].At}
	for _, other := range d.unanchored {
		first, second := other, this
		gap := second.origin.Time.Sub(first.origin.Time)
		if !first.origin.Zoned || !second.origin.Zoned {
			gap = record.WallClock(second.origin.Time).Sub(record.WallClock(first.origin.Time))
		}
		if gap < 0 {
			first, second, gap = second, first, -gap
		}
		if gap > 0 && gap <= first.length {
			d.fail(n.Place, fmt.Sprintf("%s begins %s after %s, and there is no start to align them", second.path, record.Time(gap), first.path),
				"add start: "+first.origin.String())
			break
		}
	}
	d.unanchored = append(d.unanchored, this)
}

func (d *decoder) failOutside(n *tree.Node, k *csvKey, name string, samples []sheet.Sample) {
	run, remedy := "0s to "+d.clock.format(d.clock.end), "lengthen duration, or add start: with the time at which the run begins"
	if start := d.clock.start; start != nil {
		end := *start
		end.Time = end.Time.Add(d.clock.end)
		run, remedy = start.String()+" to "+end.String(), "change start or duration; if the file is on another clock, give start its zone, and add zone for the file"
	}
	first, last := samples[0], samples[len(samples)-1]
	when := "begins " + record.Time(first.At-d.clock.end).String() + " after the run"
	if last.At < 0 {
		when = "ends " + record.Time(last.At.Abs()).String() + " before the run"
	} else if first.At < 0 {
		when = "skips the whole run"
	}
	d.fail(n.Place, fmt.Sprintf("%s: no sample is in the run, which is from %s", k.path(), run),
		fmt.Sprintf("%s is from %s to %s, and so %s: %s", name, first.Written, last.Written, when, remedy))
}

// csvProblem reports a problem at its line in the CSV file, if it has one, and otherwise at its key.
func (d *decoder) csvProblem(n *tree.Node, k *csvKey, file string, p sheet.Problem) Problem {
	switch {
	case p.Line == 0:
		return d.problem(n.Place, fmt.Sprintf("%s: %s: %s", k.path(), cmp.Or(file, "data"), p.What), p.Hint)
	case file == "":
		return d.problem(n.Get("data").Place, fmt.Sprintf("%s: line %d of data: %s", k.path(), p.Line, p.What), p.Hint)
	}
	return Problem{File: file, Line: p.Line, What: k.path() + ": " + p.What, Hint: p.Hint}
}

// csvText returns a key's CSV, and the path of its file if it has one.
func (d *decoder) csvText(n *tree.Node, k *csvKey, s *Scenario) (path string, data []byte, ok bool) {
	file, inline := n.Get("file"), n.Get("data")
	switch {
	case file == nil && inline == nil:
		d.fail(n.Place, k.path()+" has no file", "add file: with the path of a CSV")
		return "", nil, false
	case file == nil:
		return "", []byte(k.data), true
	case inline != nil && file.Flag == "":
		d.fail(inline.Place, k.path()+" has both file and data", "keep one of them")
		return "", nil, false
	case inline != nil: // a setting replaces the data of a saved experiment
		k.source = ""
	}
	path, data, ok = d.readNamed(file, k.path())
	if ok && !slices.Contains(s.Files, path) {
		s.Files = append(s.Files, path)
	}
	return path, data, ok
}

// inline replaces a key's value by its samples, so that the resolved scenario needs no file.
func (k *csvKey) inline(n *tree.Node, samples []record.Measurement) {
	var b strings.Builder
	fmt.Fprintf(&b, "seconds,%s (%s)\n", k.name, k.quantity.Unit())
	for _, x := range samples {
		b.WriteString(x.At.Decimal() + "," + strconv.FormatFloat(x.Value, 'f', -1, 64) + "\n")
	}
	n.Pairs = nil
	n.Put("source", scalarAt(k.source, n.Place))
	n.Put("data", scalarAt(b.String(), n.Place))
}
