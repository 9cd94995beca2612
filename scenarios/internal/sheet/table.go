package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/internal/pattern"
)

// table is the part of a file that holds data, without its titles and totals.
type table struct {
	separator rune
	// header has no cells if the file has none.
	header row
	body   []row
	// kinds say what each column mostly holds.
	kinds []kind
	// time is the time column. If that holds only dates, clock is the column
	// with their times of day, or else -1.
	time, clock int
}

var timeHeading = pattern.Lazy(`(?i)^(t|ts|s|secs?|ms|mins?|seconds?|minutes?|hours?|at|when)$|^[^a-z]*(time|date|elapsed|epoch|unix|offset|zeit|datum)|[ _](time|timestamp)$`)

func findTable(rows []row, separator rune, timeColumn string) (*table, *Problem) {
	t := &table{separator: separator, kinds: profile(rows), clock: -1}
	t.time = slices.Index(t.kinds, timestamp)
	if t.time < 0 {
		t.time = slices.Index(t.kinds, number)
	}
	first := slices.IndexFunc(rows, t.isFull)
	if first < 0 {
		return nil, noTable(rows)
	}
	// A row above the data is still data if it only lacks a value or has a typo in its
	// time.
	for first > 0 && t.isTimed(rows[first-1]) {
		first--
	}
	t.header, t.body = t.headerOf(rows[:first]), rows[first:]
	t.kinds = profile(t.body) // profile again, without the title rows
	t.fillKinds()
	if problem := t.findTime(timeColumn); problem != nil {
		return nil, problem
	}
	return t, t.trim()
}

func noTable(rows []row) *Problem {
	const hint = "give a time and a value on each row, with a comma, a semicolon, a tab or | between them"
	if len(rows) == 0 {
		return &Problem{0, "the file has no rows", hint}
	}
	last := rows[len(rows)-1]
	return &Problem{last.line, "no row has both a time and a value; the last is " + quote(strings.Join(last.cells, " | ")), hint}
}

// profile says what each column mostly holds, based on a sample of rows from the
// whole file.
func profile(rows []row) []kind {
	const enough = 200
	var counts [][kinds]int
	for i, step := 0, len(rows)/enough+1; i < len(rows); i++ {
		if !rows[i].isData() {
			continue
		}
		for c, cell := range rows[i].cells {
			if c == len(counts) {
				counts = append(counts, [kinds]int{})
			}
			counts[c][kindOf(cell)]++
		}
		i += step - 1
	}
	found := make([]kind, len(counts))
	for c, n := range counts {
		n[gap] = 0
		found[c] = kind(slices.Index(n[:], slices.Max(n[:])))
	}
	return found
}

// fillKinds looks again at the columns in which profile met only gaps.
func (t *table) fillKinds() {
	for _, r := range t.body {
		for c, cell := range r.cells {
			if c == len(t.kinds) {
				t.kinds = append(t.kinds, gap)
			}
			if t.kinds[c] == gap {
				t.kinds[c] = kindOf(cell)
			}
		}
	}
}

func (t *table) isFull(r row) bool {
	return t.time >= 0 && kindOf(r.cell(t.time)) == t.kinds[t.time] && r.isData()
}

// isTimed reports whether a row has something meant for a time in its time column.
func (t *table) isTimed(r row) bool {
	cell := r.cell(t.time)
	return startsWithDigit(cell) || kindOf(cell) == t.kinds[t.time] ||
		nearlyATime().MatchString(cell) && slices.ContainsFunc(r.cells, func(other string) bool { return kindOf(other) == number }) && !timeHeading().MatchString(cell)
}

var nearlyATime = pattern.Lazy(`^[^#].*(\d:|:\d|\d{4})`)

// headerOf returns the last of the rows above the data that names a column of
// numbers. A row of units goes into the headings above it.
func (t *table) headerOf(above []row) row {
	above = slices.DeleteFunc(slices.Clone(above), func(r row) bool { return len(r.cells) < 2 })
	if len(above) == 0 {
		return row{}
	}
	last := above[len(above)-1]
	if len(above) == 1 || !isUnitRow(last, t.time) {
		return last
	}
	names := above[len(above)-2]
	header := row{line: names.line}
	for c := range max(len(names.cells), len(last.cells)) {
		heading := names.cell(c)
		if unit := strings.Trim(last.cell(c), "()[]"); unit != "" {
			heading += " (" + unit + ")"
		}
		header.cells = append(header.cells, heading)
	}
	return header
}

func isUnitRow(r row, timeColumn int) bool {
	if len(r.cell(timeColumn)) > len("min") && timeHeading().MatchString(r.cell(timeColumn)) {
		return false
	}
	for c, cell := range r.cells {
		if _, ok := parseUnit(strings.Trim(cell, "()[]")); !ok && !isGap(cell) && c != timeColumn {
			return false
		}
	}
	return true
}

func (t *table) columns(k kind) []int {
	var found []int
	for c := range t.kinds {
		if t.kinds[c] == k {
			found = append(found, c)
		}
	}
	return found
}

// findTime decides which column, or pair of columns, holds the times.
func (t *table) findTime(asked string) *Problem {
	candidates := slices.Concat(t.columns(timestamp), t.columns(number))
	named := slices.DeleteFunc(slices.Clone(candidates), func(c int) bool { return !timeHeading().MatchString(t.header.cell(c)) })
	switch moments := t.columns(timestamp); {
	case asked != "":
		found := t.match(candidates, asked)
		if len(found) != 1 {
			return &Problem{t.header.line, fmt.Sprintf("timeColumn: %s does not match exactly one column of times", quote(asked)), "use " + t.choices(candidates)}
		}
		t.time = found[0]
	case len(named) > 0 && (len(moments) == 0 || len(candidates) == 2 || t.kinds[named[0]] == timestamp || t.isEpoch(named[0])):
		t.time = named[0]
	case len(moments) > 0:
		t.time = moments[0]
	case slices.ContainsFunc(candidates, t.isEpoch):
		t.time = candidates[slices.IndexFunc(candidates, t.isEpoch)]
	case len(t.header.cells) > 0 && !t.isSorted(t.time):
		return &Problem{t.header.line, "no column has a time heading, or contains times", "name the column with timeColumn: " + t.choices(candidates)}
	}
	t.pairDateAndClock()
	return nil
}

func (t *table) firstCell(c int) string {
	if i := slices.IndexFunc(t.body, func(r row) bool { return !isGap(r.cell(c)) }); i >= 0 {
		return t.body[i].cell(c)
	}
	return ""
}

func (t *table) isEpoch(c int) bool {
	x, ok := readDigits(t.firstCell(c), Point)
	return ok && epochUnit(x) > 0
}

// isSorted reports whether a column only rises or only falls, as times do.
func (t *table) isSorted(c int) bool {
	var xs []float64
	for _, r := range t.body {
		if x, ok := readDigits(r.cell(c), Point); ok {
			xs = append(xs, x)
		}
	}
	if slices.IsSorted(xs) {
		return true
	}
	slices.Reverse(xs)
	return slices.IsSorted(xs)
}

// pairDateAndClock finds the other half of a time that is in two columns.
func (t *table) pairDateAndClock() {
	isClock := func(c int) bool {
		s, ok := scanMoment(t.firstCell(c))
		return ok && !s.dated
	}
	isDate := func(c int) bool {
		s, ok := scanMoment(t.firstCell(c))
		return ok && s.dated && !slices.ContainsFunc(t.body, func(r row) bool { return clockPattern().MatchString(withoutMidnight(r.cell(c))) })
	}
	moments := t.columns(timestamp)
	if i := slices.IndexFunc(moments, isClock); i >= 0 && isDate(t.time) {
		t.clock = moments[i]
	} else if i := slices.IndexFunc(moments, isDate); i >= 0 && isClock(t.time) {
		t.time, t.clock = moments[i], t.time
	} else {
		return
	}
	date := ""
	for i, r := range t.body { // a date may be written once for its day, or merged over its rows
		if kindOf(r.cell(t.clock)) != timestamp {
			continue
		}
		date = cmp.Or(withoutMidnight(r.cell(t.time)), date)
		t.body[i].cells = slices.Concat(r.cells, make([]string, max(t.time+1-len(r.cells), 0)))
		t.body[i].cells[t.time] = date
	}
}

// withoutMidnight removes the 00:00 that a spreadsheet adds to a date.
func withoutMidnight(cell string) string { return midnight().ReplaceAllString(cell, "") }

var midnight = pattern.Lazy(`[ T](0?0:00(:00)?|12:00(:00)? AM)$`)

func (t *table) timeText(r row) string {
	return strings.TrimSpace(r.cell(t.time) + " " + r.cell(t.clock))
}

// trim drops the rows that are not data: comments, repeated headers, and totals at
// the end. Any other row without a time is kept, and is reported as an error
// later.
func (t *table) trim() *Problem {
	for len(t.body) > 1 && t.isFooter(t.body[len(t.body)-1]) {
		t.body = t.body[:len(t.body)-1]
	}
	t.body = slices.DeleteFunc(t.body, func(r row) bool {
		return slices.Equal(r.cells, t.header.cells) || strings.HasPrefix(r.cells[0], "#") && !t.isTimed(r) ||
			!slices.ContainsFunc(r.cells, func(cell string) bool { return !isGap(cell) })
	})
	if len(t.body) == 0 {
		return noTable(nil)
	}
	width := len(t.header.cells)
	for _, r := range t.body {
		// Read by position, 14:00,8,2 would give 8 and lose the rest.
		if width > 0 && t.separator == ',' && len(r.cells) > width && startsWithDigit(r.cells[width]) {
			return &Problem{r.line, fmt.Sprintf("this row has %d cells and the header has %d, so a comma may have split %s", len(r.cells), width,
				quote(r.cells[width-1]+","+r.cells[width])), "put cells that hold commas in quotes, or separate the cells with semicolons, or give every column a heading"}
		}
	}
	return nil
}

// isFooter reports whether a row at the end is a total or a remark.
func (t *table) isFooter(r row) bool {
	return len(r.cells) == 1 || !t.isTimed(r) && !startsWithDigit(r.cell(t.clock))
}
