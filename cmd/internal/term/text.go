package term

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Columns is the width that all output keeps within.
const Columns = 80

// Clean makes s safe to print as one line. Line breaks and tabs become spaces, and other control characters become
// the replacement character.
func Clean(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < 0x7f:
			return r
		case r == '\n' || r == '\r' || r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		default:
			return r
		}
	}, s)
}

// Width returns how many columns a clean text takes.
func Width(s string) (columns int) {
	for _, r := range s {
		if !isNarrow(r) {
			return uniseg.StringWidth(s)
		}
		columns++
	}
	return columns
}

// isNarrow reports whether r is one of the common single-column characters that screens are drawn with. Segmenting
// these into graphemes would be half the cost of a frame.
func isNarrow(r rune) bool {
	return r < 0x7f || r >= '─' && r <= '◯' || r >= '⠀' && r <= '⣿' || r >= '←' && r <= '↓' || r == '…' || r == '≠' || r == '✗'
}

// Left pads a clean text on the right, to a width.
func Left(s string, width int) string { return s + Spaces(width-Width(s)) }

// Right pads a clean text on the left, to a width.
func Right(s string, width int) string { return Spaces(width-Width(s)) + s }

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Cut splits a clean text after as much as fits a width.
func Cut(s string, width int) (head, rest string) {
	if Width(s) <= width {
		return s, ""
	}
	rest, state := s, -1
	for used := 0; rest != ""; {
		_, after, w, next := uniseg.FirstGraphemeClusterInString(rest, state)
		used += w
		if used > width && len(rest) < len(s) {
			break
		}
		rest, state = after, next
	}
	return s[:len(s)-len(rest)], rest
}

// Shorten cuts a clean text to a width. It takes from the middle, since names
// that are alike tend to differ at the end.
func Shorten(s string, width int) string {
	if Width(s) <= width {
		return s
	}
	head, _ := Cut(s, width/2)
	_, tail := Cut(s, Width(s)-(width-Width(head)-1))
	tail, _ = Cut(tail, width-Width(head)-1)
	return head + "…" + tail
}

// Wrap cleans a text and breaks it into lines no wider than width. It returns at least one line.
func Wrap(s string, width int) []string {
	var lines []string
	line, used := "", 0
	for word := range strings.FieldsSeq(Clean(s)) {
		w := Width(word)
		if used > 0 && used+1+w <= width {
			line, used = line+" "+word, used+1+w
			continue
		}
		if used > 0 {
			lines = append(lines, line)
		}
		for ; w > width; w = Width(word) {
			line, word = Cut(word, width)
			if word == "" {
				word = line
				break
			}
			lines = append(lines, line)
		}
		line, used = word, max(w, 1)
	}
	return append(lines, line)
}
