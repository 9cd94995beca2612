package sheet

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/scenarios/internal/pattern"
	"github.com/loopsim/loopsim/sim/decl"
)

// Decimal is the decimal separator. The other mark separates thousands.
type Decimal string

// The marks.
const (
	Point Decimal = "point"
	Comma Decimal = "comma"
)

var (
	numberPattern = pattern.Lazy(`^[+-]?(?:\d|[.,]\d)(?:[\d.,]|[ '’_]\d{3})*(?:[eE][+-]?\d+)?`)
	// Groups of two digits are the Indian style: 12,34,567.
	groupedPattern = pattern.Lazy(`^[+-]?[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d\d)+_\d{3})$`)
	groupMarks     = map[Decimal]*strings.Replacer{
		Point: strings.NewReplacer(",", "_", " ", "_", "'", "_", "’", "_"),
		Comma: strings.NewReplacer(".", "_", ",", ".", " ", "_", "'", "_", "’", "_"),
	}
)

// cutNumber splits a cell into its number, as written, and what follows.
func cutNumber(cell string) (digits, rest string) {
	digits = numberPattern().FindString(cell)
	return digits, strings.TrimSpace(cell[len(digits):])
}

// readDigits reads a number whose decimal mark is known. Digit groups must be
// complete, which keeps 8,2 from being read as 82.
func readDigits(digits string, mark Decimal) (float64, bool) {
	digits = groupMarks[mark].Replace(digits)
	whole, fraction, _ := strings.Cut(digits, ".")
	if strings.Contains(whole, "_") && !groupedPattern().MatchString(whole) || strings.Contains(fraction, "_") {
		return 0, false
	}
	x, problem := decl.ParseNumber(digits)
	return x, problem == nil
}

// markOf returns the decimal separator of a cell, if only one is possible.
// Otherwise it reports whether the two separators give different numbers.
func markOf(cell string) (mark Decimal, doubtful bool) {
	if !strings.ContainsAny(cell, ".,") {
		return "", false
	}
	digits, _ := cutNumber(cell)
	x, point := readDigits(digits, Point)
	y, comma := readDigits(digits, Comma)
	switch {
	case point && !comma:
		return Point, false
	case comma && !point:
		return Comma, false
	}
	return "", x != y
}

// decimal returns the mark of a column.
func (r *reader) decimal(column int) (Decimal, *Problem) {
	if r.Decimal != "" {
		return r.Decimal, nil
	}
	mark, doubt := r.markIn(column)
	if mark != "" {
		return mark, nil
	} else if doubt == nil {
		return Point, nil
	}
	for _, other := range r.columns(number) {
		// A column of words can look like numbers, but not like fractions: 10.100.200.1.
		if mark, _ := r.markIn(other); mark != "" && (other == r.time || r.header.cell(other) != "") {
			return mark, nil
		}
	}
	digits, _ := cutNumber(doubt.cell(column))
	if r.separator == ',' && !strings.Contains(digits, ",") { // where points group thousands, commas do not separate cells
		return Point, nil
	}
	x, _ := readDigits(digits, Point)
	y, _ := readDigits(digits, Comma)
	return "", &Problem{doubt.line, fmt.Sprintf("%s could be %v or %v, and no other row settles it", quote(digits), x, y),
		fmt.Sprintf("add decimal: point for %v, or decimal: comma for %v", x, y)}
}

// markIn returns the decimal separator of a column's first unambiguous cell. If
// there is none, it returns the first row in which the choice matters.
func (t *table) markIn(column int) (mark Decimal, doubt *row) {
	for i, r := range t.body {
		mark, doubtful := markOf(r.cell(column))
		if mark != "" {
			return mark, nil
		}
		if doubtful && doubt == nil {
			doubt = &t.body[i]
		}
	}
	return "", doubt
}

// readNumber reads the number that a cell begins with, and returns what follows it.
func readNumber(r row, column int, mark Decimal) (x float64, rest string, problem *Problem) {
	cell := r.cell(column)
	digits, rest := cutNumber(cell)
	x, ok := readDigits(digits, mark)
	if ok {
		return x, rest, nil
	}
	if other, _ := markOf(cell); other != "" {
		return 0, "", &Problem{r.line, fmt.Sprintf("%s is written for a decimal %s, and this column has a decimal %s", quote(cell), other, mark),
			"write all its numbers one way, and check decimal if it is given"}
	}
	return 0, "", &Problem{r.line, quote(cell) + " is not a number", "correct it, or leave the cell empty for a gap"}
}
