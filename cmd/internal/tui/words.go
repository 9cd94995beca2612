package tui

import (
	"fmt"
	"math"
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

// words joins the parts that are not empty.
func words(between string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), between)
}

func labelled(label, text string) string { return pick(text == "", "", label+text) }

// percent rounds down, so that only a full disk reads 100%.
func percent(usage float64) string { return fmt.Sprint(int(record.Tidy(usage)+1e-6), "%") }

func wholePercent(x float64) string { return record.Number(math.Round(x)) + "%" }

// figure writes a number as the log does, without what is left of a settled error.
func figure(x float64) string {
	if math.Abs(x) >= record.Diverged {
		return pick(x > 0, "∞", "-∞")
	}
	return record.Number(math.Round(x*1e6) / 1e6)
}
