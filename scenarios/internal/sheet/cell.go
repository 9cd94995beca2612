package sheet

import (
	"slices"
	"strings"
)

// kind is what a cell looks like, before it is known how to read it.
type kind int

const (
	gap kind = iota
	// number starts with a number, which may be followed by a unit.
	number
	// timestamp is a date, a time of day, or both.
	timestamp
	freeText
	kinds
)

var gaps = []string{
	"", "-", "--", "–", "—", "?", "null", "(null)", `\n`, "nil", "none", "undefined", "no data", "no value",
	"nan", "n/a", "na", "n.a.", "<na>", "#n/a", "#nv", "#div/0!", "inf", "+inf", "-inf", "infinity", "∞",
}

func isGap(cell string) bool {
	return len(cell) <= len("undefined") && slices.Contains(gaps, strings.ToLower(cell))
}

func kindOf(cell string) kind {
	if isGap(cell) {
		return gap
	}
	if _, ok := scanMoment(cell); ok {
		return timestamp
	}
	if digits, unit := cutNumber(cell); digits != "" && (unit == "" || isUnitLike(unit)) {
		return number
	}
	return freeText
}

// isData reports whether a row could hold a time and a value.
func (r row) isData() bool {
	found := 0
	for _, cell := range r.cells {
		if k := kindOf(cell); k == number || k == timestamp {
			found++
			if found == 2 {
				return true
			}
		}
	}
	return false
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func startsWithDigit(text string) bool { return text != "" && isDigit(rune(text[0])) }
