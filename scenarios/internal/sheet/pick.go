package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/loopsim/loopsim/scenarios/internal/pattern"
	"github.com/loopsim/loopsim/sim/decl"
)

// selection is the cells that hold the series asked for.
type selection struct {
	column int
	// series is the name that its rows share, in a file of several.
	series, name string
	// rows are the indexes in the body of the rows that have a value.
	rows []int
}

var (
	seriesHeading = pattern.Lazy(`(?i)^_*(series|metric|name|labels?|instance|pod|host|node|target|lane|field|persistentvolumeclaim)_*$`)
	indexHeading  = pattern.Lazy(`(?i)^(|#|id|index|row|no\.?|nr\.?)$`)
	unitHeading   = pattern.Lazy(`(?i)^units?$`)
)

func (r *reader) pick(times []time.Duration) (selection, *Problem) {
	labels := r.labels(times)
	var names []string
	spelt := map[string]string{} // a name retyped in another case must not lose its row
	for i, label := range labels {
		key := strings.TrimRight(strings.ToLower(label), ".")
		if _, seen := spelt[key]; !seen {
			spelt[key], names = label, append(names, label)
		}
		labels[i] = spelt[key]
	}
	column, series := r.Column, r.Series
	if series == "" && column != "" && len(r.match(r.valueColumns(), column)) == 0 && len(matchNames(names, column)) > 0 {
		column, series = "", column
	}
	var s selection
	var problem *Problem
	s.column, problem = r.pickColumn(column, names)
	if problem != nil {
		return s, problem
	}
	s.series, problem = r.pickSeries(series, names)
	if problem != nil {
		return s, problem
	}
	s.name = r.heading(s.column)
	if s.series != "" && len(r.valueColumns()) == 1 {
		s.name = s.series
	} else if s.series != "" {
		s.name = s.series + " " + s.name
	}
	for i, row := range r.body {
		if labels[i] == s.series && !isGap(row.cell(s.column)) {
			s.rows = append(s.rows, i)
		}
	}
	if len(s.rows) == 0 {
		return s, &Problem{r.header.line, quote(s.name) + " has no values", "pick another with column, or export a time in which it has some"}
	}
	return s, nil
}

func (t *table) heading(c int) string { return cmp.Or(t.header.cell(c), strconv.Itoa(c+1)) }

// valueColumns returns the columns that could be asked for, even if they are empty.
func (t *table) valueColumns() []int {
	var found []int
	for c := range max(len(t.kinds), len(t.header.cells)) {
		if empty := c >= len(t.kinds) || t.kinds[c] == gap; c != t.time && c != t.clock && (!empty || t.header.cell(c) != "") {
			found = append(found, c)
		}
	}
	return found
}

func (r *reader) pickColumn(asked string, series []string) (int, *Problem) {
	numeric := slices.DeleteFunc(r.valueColumns(), func(c int) bool { return c >= len(r.kinds) || r.kinds[c] != number || r.isIndex(c) })
	if len(numeric) == 0 { // a lag may be written 00:00:05
		numeric = slices.DeleteFunc(r.valueColumns(), func(c int) bool { return c >= len(r.kinds) || r.kinds[c] != timestamp })
	}
	line := cmp.Or(r.header.line, r.body[0].line)
	if len(numeric) == 0 && asked == "" {
		return 0, &Problem{line, "the file has times, and no column of values", "export a time and a number on each row"}
	}
	if asked == "" {
		preferred := slices.DeleteFunc(slices.Clone(numeric), func(c int) bool { return !decl.Same(bareHeading(r.heading(c)), r.Preferred) })
		if len(preferred) == 1 || len(numeric) == 1 {
			return append(preferred, numeric...)[0], nil
		}
		return 0, &Problem{line, fmt.Sprintf("there are %d columns of values", len(numeric)), "pick one with column: " + r.choices(numeric)}
	}
	switch found := r.match(r.valueColumns(), asked); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, &Problem{line, fmt.Sprintf("%s fits %d columns", quote(asked), len(found)), "give more of its heading, or its number from 1: " + r.choices(found)}
	case len(series) > 1 && len(numeric) == 1:
		return 0, &Problem{line, "no column or series is named " + quote(asked), "use " + list(series)}
	}
	return 0, &Problem{line, "no column is named " + quote(asked), "use " + r.choices(numeric)}
}

// isIndex reports whether a column only numbers the rows.
func (t *table) isIndex(c int) bool {
	if c > t.time || !indexHeading().MatchString(t.header.cell(c)) {
		return false
	}
	if t.header.cell(c) != "" {
		return true
	}
	first, err := strconv.Atoi(t.body[0].cell(c))
	return err == nil && t.body[len(t.body)-1].cell(c) == strconv.Itoa(first+len(t.body)-1)
}

func (r *reader) pickSeries(asked string, names []string) (string, *Problem) {
	line := r.body[0].line
	if asked == "" && len(names) == 1 {
		return names[0], nil
	}
	switch found := matchNames(names, cmp.Or(asked, r.Preferred)); {
	case len(found) == 1 && (asked != "" || decl.Same(names[found[0]], r.Preferred)):
		return names[found[0]], nil
	case asked == "":
		return "", &Problem{line, fmt.Sprintf("the rows are of %d series", len(names)), "pick one with series: " + list(names)}
	case len(names) == 1 && names[0] == "":
		return "", &Problem{line, "the rows name no series", "remove series; column picks a column"}
	default:
		return "", &Problem{line, fmt.Sprintf("%s fits %d of the series", quote(asked), len(found)), "use " + list(names)}
	}
}

// labels returns the name of each row's series. A text column names series if its
// heading says so, or if it distinguishes two rows with the same time. Other text
// columns hold remarks.
func (t *table) labels(times []time.Duration) []string {
	columns := slices.DeleteFunc(t.columns(freeText), func(c int) bool {
		return unitHeading().MatchString(t.header.cell(c)) || !seriesHeading().MatchString(t.header.cell(c)) && !t.distinguishesRows(c, times)
	})
	labels := make([]string, len(t.body))
	for i, r := range t.body {
		for _, c := range columns {
			labels[i] = strings.TrimSpace(labels[i] + " " + r.cell(c))
		}
	}
	return labels
}

func (t *table) distinguishesRows(c int, times []time.Duration) bool {
	seen := map[time.Duration]string{}
	for i, r := range t.body {
		if r.cell(c) == "" {
			return false
		}
		if other, ok := seen[times[i]]; ok && other != r.cell(c) {
			return true
		}
		seen[times[i]] = r.cell(c)
	}
	return false
}

// match returns the columns, among those given, that have a heading or a number.
func (t *table) match(columns []int, name string) []int {
	headings := make([]string, len(columns))
	for i, c := range columns {
		headings[i] = t.header.cell(c)
	}
	if n, err := strconv.Atoi(name); err == nil && !slices.Contains(headings, name) && slices.Contains(columns, n-1) {
		return []int{n - 1}
	}
	found := matchNames(headings, name)
	for i := range found {
		found[i] = columns[found[i]]
	}
	return found
}

// matchNames returns the indexes of the names that best match what was typed.
func matchNames(names []string, typed string) []int {
	if typed == "" {
		return nil
	}
	for _, fits := range []func(name string) bool{
		func(name string) bool { return name == typed },
		func(name string) bool { return decl.Same(name, typed) },
		func(name string) bool { return decl.Same(bareHeading(name), typed) },
		func(name string) bool { return hasWords(strings.ToLower(name), strings.ToLower(typed)) },
	} {
		var found []int
		for i, name := range names {
			if fits(name) {
				found = append(found, i)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// hasWords reports whether name contains part as whole words: db-1 is not in
// db-10.
func hasWords(name, part string) bool {
	spaced := func(text string) string {
		return " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
	}
	return spaced(part) != "  " && strings.Contains(spaced(name), spaced(part))
}

func bareHeading(heading string) string {
	return strings.TrimSpace(bracketed().ReplaceAllString(heading, ""))
}

func (t *table) choices(columns []int) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = t.heading(c)
	}
	return cmp.Or(list(names), "a file with a column of numbers")
}

func list(names []string) string {
	const most = 8
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		if runes := []rune(name); len(runes) > 60 { // series' names differ at their ends
			name = "…" + string(runes[len(runes)-58:])
		}
		quoted = append(quoted, quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("one of %d more", len(names)-most))
	}
	return decl.Or(quoted)
}
