package tui

import (
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// answer is the true answer to a quiz question, with the function that checks a guess.
type answer struct {
	text, help string
	judge      func(guess string) (right bool, problem *decl.Problem)
}

func yesOrNo(truth bool) answer {
	return answer{pick(truth, "yes", "no"), "Yes or no.", func(guess string) (bool, *decl.Problem) {
		i := slices.Index([]string{"y", "yes", "n", "no"}, strings.ToLower(guess))
		if i < 0 {
			return false, &decl.Problem{What: `"` + guess + `" is neither yes nor no`, Hint: "type y or n"}
		}
		return i < 2 == truth, nil
	}}
}

// quantity returns a numeric answer. A guess may be approximate, except for a small count, which must be exact.
func quantity(v record.Value, unit record.Unit) answer {
	help, parse, slack := "A number; an answer within 25% is correct.", decl.ParseNumber, math.Abs(float64(v))/4
	switch {
	case unit.IsTime():
		help, parse, slack = "A time, such as 30s; an answer within 25%, or one second, is correct.", parseSeconds, max(slack, 1)
	case unit.IsSize():
		help, parse = "A size, such as 10Gi; an answer within 25% is correct.", decl.ParseSize
	case unit.IsPercent():
		help, slack = "A percentage; an answer within 5 points is correct.", 5
		parse = func(text string) (float64, *decl.Problem) { return decl.ParseNumber(strings.TrimRight(text, "% ")) }
	case unit.IsShare():
		help, slack = "A number from 0 to 1; an answer within 0.1 is correct.", 0.1
	case unit.IsCount() && v <= 20:
		help, slack = "A number.", 0
	}
	return answer{v.Format(unit), help, func(text string) (bool, *decl.Problem) {
		if strings.EqualFold(text, "never") && unit.IsTime() {
			return v.IsNever(), nil
		}
		guess, problem := parse(text)
		return !v.IsNever() && math.Abs(guess-float64(v)) <= slack, problem
	}}
}

func parseSeconds(text string) (float64, *decl.Problem) {
	d, problem := decl.ParseDuration(text)
	return d.Seconds(), problem
}
