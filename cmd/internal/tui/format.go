package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// joinNonEmpty joins the parts that are not empty.
func joinNonEmpty(between string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), between)
}

// percent rounds down, so that only what is full reads 100%.
func percent(usage float64) string { return fmt.Sprint(int(record.Tidy(usage)+1e-6), "%") }

func withArticle(noun string) string {
	return pick(noun != "" && strings.ContainsRune("aeiou", rune(noun[0])), "an ", "a ") + noun
}
