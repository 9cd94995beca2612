package sheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/loopsim/loopsim/scenarios/internal/charset"
)

// separators are in order of preference. The comma is last because it also
// turns up inside the numbers and dates of files that the others separate.
const separators = "\t;|,"

// row is a line that holds something, without the empty cells at its end.
type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// split returns a file's rows, and what separates their cells.
func split(data []byte) ([]row, rune, *Problem) {
	switch {
	case len(data) > MaxBytes:
		return nil, 0, &Problem{0, fmt.Sprintf("the file is past the limit of %d MiB", MaxBytes>>20), exportLess}
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, 0, &Problem{0, "this is a workbook or an archive, not a CSV file", "save the sheet as CSV"}
	}
	text := charset.Decode(data)
	switch opening := strings.TrimSpace(text); {
	case opening == "":
		return nil, 0, &Problem{0, "the file is empty", "export it again"}
	case strings.Contains(text, "\x00"):
		return nil, 0, &Problem{0, "this is not a text file", "unpack it, or save it as CSV"}
	case strings.HasPrefix(opening, `{"`), strings.HasPrefix(opening, "{\n"):
		return nil, 0, &Problem{0, "this is JSON, not a CSV file", "write it as rows of a time and a value"}
	}
	text = withoutTrailingSpace(text)
	separator := findSeparator(text)
	rows, problem := readRows(text, separator)
	return rows, separator, problem
}

// withoutTrailingSpace trims the end of each line. A space after a closing quote would leave the quote open.
func withoutTrailingSpace(text string) string {
	var trimmed strings.Builder
	for line := range strings.Lines(text) {
		trimmed.WriteString(strings.TrimRight(line, " \t\n") + "\n")
	}
	return trimmed.String()
}

const exportLess = "export a shorter time, a longer step or fewer series"

// findSeparator returns the separator that gives the most rows of data. It ignores
// Excel's sep= line, which can be wrong after a file is saved again.
func findSeparator(text string) rune {
	const enough, enoughRows = 64 << 10, 200
	if len(text) > 2*enough { // a joined series may have no values at one end
		text = text[:enough] + "\n" + text[len(text)-enough:]
	}
	best, most := ',', 0
	for _, separator := range separators {
		rows, _ := readRows(text, separator) // an error gives no rows, and is reported later if this separator is chosen
		if len(rows) > 2*enoughRows {
			rows = slices.Delete(rows, enoughRows, len(rows)-enoughRows)
		}
		if n := len(slices.DeleteFunc(rows, func(r row) bool { return !r.isData() })); n > most {
			best, most = separator, n
		}
	}
	if i := strings.IndexFunc(separators, func(s rune) bool { return strings.ContainsRune(text, s) }); most == 0 && i >= 0 {
		return rune(separators[i])
	}
	return best
}

func readRows(text string, separator rune) ([]row, *Problem) {
	in := csv.NewReader(strings.NewReader(text))
	in.Comma, in.FieldsPerRecord, in.LazyQuotes, in.TrimLeadingSpace = separator, -1, true, separator != '\t'
	var rows []row
	for {
		cells, err := in.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, &Problem{0, "this cannot be read as CSV: " + err.Error(), "export it again"}
		}
		line, _ := in.FieldPos(0)
		switch {
		case len(cells) > maxColumns:
			return nil, &Problem{line, fmt.Sprintf("this row is past the limit of %d columns", maxColumns), "export fewer series, with a row for each time"}
		case len(rows) == maxRows:
			return nil, &Problem{line, fmt.Sprintf("this row is past the limit of %d", maxRows), exportLess}
		case slices.ContainsFunc(cells, swallowsRows):
			return nil, &Problem{line, "a quote opens on this line, and includes the rows below", "close the quote, or remove it"}
		}
		cells = normalize(joinLabels(cells, separator))
		if !isRule(cells) {
			rows = append(rows, row{line, cells})
		}
	}
}

// swallowsRows reports whether a cell holds lines that are rows of the table,
// which would otherwise be lost silently.
func swallowsRows(cell string) bool {
	_, rest, broken := strings.Cut(cell, "\n")
	if !broken {
		return false
	}
	next, _, _ := strings.Cut(rest, "\n")
	return row{cells: normalize(strings.FieldsFunc(next, func(r rune) bool { return strings.ContainsRune(separators, r) }))}.isData()
}

// joinLabels rejoins a cell such as metric{a="b",c="d"}, which scripts write
// without quotes around it.
func joinLabels(cells []string, separator rune) []string {
	for i := 0; i < len(cells); i++ {
		if strings.Count(cells[i], "{") <= strings.Count(cells[i], "}") {
			continue
		}
		n := slices.IndexFunc(cells[i+1:], func(cell string) bool { return strings.Contains(cell, "}") })
		if n < 0 {
			break
		}
		cells = slices.Replace(cells, i, i+n+2, strings.Join(cells[i:i+n+2], string(separator)))
	}
	return cells
}

// normalize removes from cells what only serves presentation, or stops a
// spreadsheet from converting them: unusual spaces, full-width digits, invisible
// marks, ="…" and a leading apostrophe.
func normalize(cells []string) []string {
	for i, cell := range cells {
		cell = strings.TrimSpace(strings.Map(plainRune, cell))
		if strings.HasPrefix(cell, `="`) {
			cell = cell[1:]
		}
		if strings.HasSuffix(cell, `"`) && strings.Count(cell, `"`) <= 2 && !strings.Contains(strings.Trim(cell, `"`), `"`) {
			cell = strings.Trim(cell, `"`)
		}
		cells[i] = strings.Trim(cell, "' ")
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func plainRune(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r <= unicode.MaxASCII:
		return r
	case r == '−':
		return '-'
	case unicode.Is(unicode.Cf, r):
		return -1
	}
	return cmp.Or(width.LookupRune(r).Folded(), r)
}

// isRule reports whether a row is empty, or a line drawn under a header.
func isRule(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, "-=+: ") != "" })
}
