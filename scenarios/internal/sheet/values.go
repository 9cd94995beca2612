package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/scenarios/internal/pattern"
	"github.com/loopsim/loopsim/sim/decl"
)

// maxValue keeps sums of values finite.
const maxValue = 1e18

// values reads the cells of a selection. A unit in the cell overrides the Unit
// option, which overrides a unit in the heading.
func (r *reader) values(s selection, q Quantity) ([]float64, *Problem) {
	mark, problem := r.decimal(s.column)
	if problem != nil {
		return nil, problem
	}
	unitColumn := slices.IndexFunc(r.header.cells, unitHeading().MatchString)
	values := make([]float64, len(s.rows))
	var bare []int // the indexes of the values that have no unit yet
	scales := map[string]float64{}
	for i, n := range s.rows {
		row := r.body[n]
		if cell := row.cell(s.column); q == Duration && !doubtfulSpan().MatchString(cell) {
			if d, ok := readSpan(cell, mark); ok {
				values[i] = d.Seconds()
				continue
			}
		}
		x, written, problem := readNumber(row, s.column, mark)
		if problem != nil {
			return nil, problem
		}
		written = cmp.Or(written, row.cell(unitColumn))
		if _, known := scales[written]; !known {
			scales[written], problem = r.cellScale(s, row, written, q)
			if problem != nil {
				return nil, problem
			}
		}
		values[i] = x * scales[written]
		if written == "" && x != 0 {
			bare = append(bare, i)
		}
	}
	if len(bare) > 0 {
		largest := slices.MaxFunc(bare, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
		scale, problem := r.bareScale(s, q, r.body[s.rows[largest]], values[largest])
		if problem != nil {
			return nil, problem
		}
		for _, i := range bare {
			values[i] *= scale
		}
		if q == Frequency && len(bare) > 3 && r.looksLikeACounter(s, values) {
			return nil, &Problem{r.body[s.rows[0]].line, quote(s.name) + " never falls, so it may be a counter and not a number a second", "export its rate(); if it is a rate already, add unit: /s"}
		}
	}
	return values, r.finish(s, q, values)
}

// looksLikeACounter reports whether a metric only rises, and nothing says that it is a rate.
// Not every counter's name ends in _total: postgres_exporter's xact_commit does not.
func (r *reader) looksLikeACounter(s selection, values []float64) bool {
	isRate := r.Unit != "" || strings.Contains(strings.ToLower(s.name), "rate") || readHeading(s.name).of == Frequency || readHeading(r.header.cell(s.column)).of == Frequency
	return !isRate && strings.Contains(s.name, "_") && slices.IsSorted(values) && values[0] < values[1]
}

// finish refuses values out of range, and rounds away what scaling added, so
// that 0.57 as a ratio is the same 57 as 57%.
func (r *reader) finish(s selection, q Quantity, values []float64) *Problem {
	for i, x := range values {
		switch row := r.body[s.rows[i]]; {
		case x < 0 && q != Level:
			return &Problem{row.line, quote(row.cell(s.column)) + " is negative", "correct it, or leave the cell empty for a gap"}
		case max(x, -x) > maxValue:
			return &Problem{row.line, quote(row.cell(s.column)) + " is too large", "correct it, or leave the cell empty for a gap"}
		case x == 0:
			values[i] = 0 // and not -0
		default:
			values[i], _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 15, 64), 64) // what was just formatted parses
		}
	}
	return nil
}

func (r *reader) cellScale(s selection, row row, written string, q Quantity) (float64, *Problem) {
	column := s.column
	if written == "" {
		return 1, nil
	}
	if sized := q == Size || q == Percentage; sized && len(written) == 1 && strings.ContainsAny(written, "kKMGgTtP") {
		full := strings.ToUpper(written)
		if r.Unit == "" {
			return 0, &Problem{row.line, fmt.Sprintf("%s could be in %sB or in %[2]siB", quote(row.cell(column)), full),
				fmt.Sprintf("add unit: %siB for powers of 1024, as df -h has, or unit: %[1]sB for powers of 1000", full)}
		}
		written = full + "B"
		if strings.Contains(r.Unit, "i") {
			written = full + "iB"
		}
	}
	u, ok := parseUnit(written)
	if scale := siPrefixes[written]; scale != 0 && (q == Count || q == Frequency || q == Level) && strings.HasSuffix(row.cell(column), " "+written) {
		u, ok = unit{of: Count, scale: scale}, true // Grafana's "SI short": 533 m
	}
	if !ok {
		return 0, &Problem{row.line, fmt.Sprintf("%s has the unknown unit %s", quote(row.cell(column)), quote(written)),
			"export plain numbers, and add unit: with one such as " + q.examples()}
	}
	var problem *Problem
	switch {
	case u.doubtful:
		u, problem = r.resolveSmallM(s, row, u)
	case u.of == Count && q == Frequency: // 1.2 K under the heading rpm
		var stated unit
		stated, _, problem = r.statedUnit(s, q, row)
		u.scale /= cmp.Or(stated.period, 1)
	}
	if problem != nil {
		return 0, problem
	}
	return r.scale(u, q, row.line, quote(row.cell(column)))
}

// grafanaBits matches a cell in bits as Grafana writes it. A person who types mb
// for megabytes would not write such a cell.
var grafanaBits = pattern.Lazy(`\d [µμMGT]?b(/s)?$`)

// resolveSmallM decides what mb means, by the option or by the column's other cells.
func (r *reader) resolveSmallM(s selection, row row, megabytes unit) (unit, *Problem) {
	if u, ok := parseTypedUnit(r.Unit); ok {
		return u, nil
	}
	if slices.ContainsFunc(s.rows, func(n int) bool { return grafanaBits().MatchString(r.body[n].cell(s.column)) }) {
		return unit{of: megabytes.of, scale: megabytes.scale / 8e9, bits: true}, nil
	}
	per := ""
	if _, period, isRate := strings.Cut(row.cell(s.column), "/"); isRate {
		per = "/" + period
	}
	return unit{}, &Problem{row.line, quote(row.cell(s.column)) + " could be in millibits, as Grafana writes them, or in megabytes or megabits",
		fmt.Sprintf("add unit: millibit%s, unit: MB%[1]s or unit: Mbit%[1]s", per)}
}

// scale returns the factor that converts a unit to a quantity. The line and the
// subject are for messages.
func (r *reader) scale(u unit, q Quantity, line int, subject string) (float64, *Problem) {
	scale, fits := u.in(q, r.Capacity)
	switch {
	case fits && u.bits && !slices.ContainsFunc(r.warnings, func(p Problem) bool { return strings.HasSuffix(p.What, asBits) }):
		r.warn(line, subject+asBits, "write B for bytes, or bit for bits")
	case fits:
	case u.of == Size && q == Percentage:
		return 0, &Problem{line, subject + " is a size, and a percentage is needed", "add capacity: with the size that is 100%, such as 10Gi"}
	default:
		return 0, &Problem{line, fmt.Sprintf("%s is %s, and %s is needed", subject, u.of, q),
			"pick another column; for plain numbers under a misleading heading, add unit: with one such as " + q.examples()}
	}
	return scale, nil
}

// smallKB matches kb, which in a lower-case name such as wal_kb_per_sec can mean
// bytes or bits.
var smallKB = pattern.Lazy(`(?:^|[^\pL])kb(?:$|[^\pL])`)

const asBits = " has a small b, and is read as bits"

// statedUnit returns the unit that the option or a heading gives to a selection, and how a
// message refers to the cell of a row in it. The subject is empty if there is no such unit.
func (r *reader) statedUnit(s selection, q Quantity, row row) (u unit, subject string, problem *Problem) {
	if r.Unit != "" {
		u, ok := parseTypedUnit(r.Unit)
		if !ok {
			p := CheckUnit(r.Unit, q)
			return u, "", &Problem{0, p.What, p.Hint}
		}
		return u, "a number in " + r.Unit, nil
	}
	cell, isRate := quote(row.cell(s.column)), q == Rate || q == Frequency
	for i, heading := range []string{r.header.cell(s.column), s.series} {
		if name := labelSet().ReplaceAllString(heading, ""); strings.HasSuffix(name, "_total") && isRate {
			return u, "", &Problem{row.line, fmt.Sprintf("%s is a counter, so %s is a running total", quote(name), cell),
				"export its rate(); if it is a rate already, add unit: with one such as " + q.examples()}
		}
		h, line := readHeading(heading), []int{r.header.line, row.line}[i]
		if isRate {
			h.unknown = cmp.Or(h.unknown, h.unknownRate)
		}
		switch _, fits := h.in(q, 1); {
		case h.unknown != "" && q != Level && (!h.bracketed || h.of == Count): // a level is in whatever unit its plant has
			return u, "", &Problem{line, fmt.Sprintf("the heading %s has %s, which is not a known unit of %s", quote(heading), quote(h.unknown), q),
				"say what the numbers are in: add unit: with one such as " + q.examples()}
		case h.of == Size && h.bits:
			return u, "", &Problem{line, "the heading " + quote(heading) + " has a small b, which could be bits or bytes", "add unit: with one such as GB, GiB or Gbit"}
		case h.of == Rate && h.bits && smallKB().MatchString(heading):
			return u, "", &Problem{line, "the heading " + quote(heading) + " has kb, which could be kilobits or kilobytes", "add unit: kB/s or unit: kbit/s, with the heading's period"}
		case !h.found, h.of == Count && !fits && !h.bracketed:
		case h.of == Count: // the series' name may still give a period
			u, subject = h.unit, cell+", under "+quote(heading)+","
		default:
			h.scale *= cmp.Or(u.scale, 1)
			return h.unit, cell + ", under " + quote(heading) + ",", nil
		}
	}
	return u, subject, nil
}

// bareScale returns the scale of the numbers that have no unit, of which the
// largest is x, in this row.
func (r *reader) bareScale(s selection, q Quantity, row row, x float64) (float64, *Problem) {
	u, subject, problem := r.statedUnit(s, q, row)
	if problem != nil {
		return 0, problem
	}
	if subject != "" {
		return r.scale(u, q, row.line, subject)
	}
	cell := quote(row.cell(s.column))
	// A ratio that was measured can be a little above 1.
	const mostRatio, mostPercent = 1.5, 150
	switch {
	case q == Count, q == Level, q == Frequency, q == Share && x <= 1:
		return 1, nil
	case q == Percentage && x <= mostRatio && r.Capacity == 0:
		return 0, &Problem{row.line, fmt.Sprintf("%s, the largest value, could be %.6g%% or %.6g%%", cell, x, 100*x),
			"add unit: percent if 100 is the whole, or unit: ratio if 1 is"}
	case q == Percentage && x <= mostPercent && r.Capacity == 0:
		return 1, nil
	case q == Percentage:
		return 0, &Problem{row.line, cell + " has no unit, and does not read as a percentage",
			"if it is a size, add unit: with " + Size.examples() + ", and capacity: with the size that is 100%; if not, add unit: percent"}
	}
	return 0, &Problem{row.line, fmt.Sprintf("%s has no unit, and %s is needed", cell, q), "add unit: with one such as " + q.examples()}
}

// readSpan reads a length of time that has its units: 250 ms, 1m30s, 00:01:30.
func readSpan(cell string, mark Decimal) (time.Duration, bool) {
	if m := spanPattern().FindStringSubmatch(cell); m != nil {
		d, problem := decl.ParseDuration(m[1] + "h" + m[2] + "m" + strings.Replace(cmp.Or(m[3], "0"), ",", ".", 1) + "s")
		return d, problem == nil
	}
	digits, rest := cutNumber(cell)
	if rest == "" {
		return 0, false
	}
	rest = plainSpan(rest)
	x, ok := readDigits(digits, mark)
	if mark == Comma {
		rest = strings.ReplaceAll(rest, ",", ".")
	}
	d, problem := decl.ParseDuration(strconv.FormatFloat(x, 'f', -1, 64) + rest)
	return d, ok && problem == nil
}

// plainSpan rewrites Grafana's "1 minute, 30 seconds", "01m:30s" and "1 d 02:03:04" as durations.
func plainSpan(text string) string {
	return spanSeparator().ReplaceAllString(clockAfterDays().ReplaceAllString(text, "d${1}h${2}m${3}s"), "$1 ")
}

var (
	spanSeparator  = pattern.Lazy(`([a-z])[,:]`)
	clockAfterDays = pattern.Lazy(`d (\d\d):(\d\d):(\d\d)$`)
	// 01:30 could be minutes or hours, and 5 M is five million.
	doubtfulSpan = pattern.Lazy(`^\d+:\d+$|^[\d.,]+ M$`)
)

var spanPattern = pattern.Lazy(`^(\d+):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?$`)
