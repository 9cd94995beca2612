package spec

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// span is a range of values: its first value, its upper limit and its step.
type span [3]amount

// expand returns the values of FROM..TO:STEP, as --set takes them.
func (u units) expand(text string) ([]string, *decl.Problem) {
	from, to, _ := strings.Cut(text, "..")
	step := ""
	if i := strings.LastIndex(to, ":"); i >= 0 && strings.Count(to, ":") > strings.Count(from, ":") {
		to, step = to[:i], to[i+1:]
	}
	texts := [3]string{strings.TrimSpace(from), strings.TrimSpace(to), strings.TrimSpace(step)}
	s, onClock, problem := u.span(texts)
	if problem != nil {
		return nil, problem
	}
	values, problem := s.values(texts)
	if problem != nil {
		return nil, problem
	}
	if onClock {
		return timesOfDay(values), nil
	}
	return s.write(values)
}

// span reads the three parts of a range, and reports whether its ends are times of day.
func (u units) span(texts [3]string) (s span, onClock bool, problem *decl.Problem) {
	from, to := timeOfDay(texts[0]), timeOfDay(texts[1])
	parts := texts
	onClock = from != "" && to != ""
	if onClock {
		parts[0], parts[1] = from, to
	}
	for i, text := range parts {
		var ok bool
		s[i], ok = u.read(text)
		switch {
		case ok && !strings.HasPrefix(texts[1], "."):
		case i == 2 && text == "" && s[0].unit+s[1].unit == "" && s[0].number.IsInt() && s[1].number.IsInt():
			s[i], _ = u.read("1")
		case i == 2 && text == "":
			return s, false, &decl.Problem{What: "this range has no step", Hint: fmt.Sprintf("add one, as in %s..%s:STEP; only a range of whole numbers can omit it", texts[0], texts[1])}
		case ok || text == "":
			return s, false, &decl.Problem{What: "a range is FROM..TO:STEP", Hint: "write one such as 0s..3s:500ms, with two dots, and a 0 before a decimal point"}
		default:
			return s, false, &decl.Problem{What: fmt.Sprintf("%q is not a quantity, and cannot be part of a range", text),
				Hint: "use numbers, durations, sizes, rates, percentages or times of day; list a word beside the range, as in off,1s..5s:1s"}
		}
	}
	// A zero needs no unit. It takes the unit of the other values.
	lead := max(slices.IndexFunc(s[:], func(a amount) bool { return a.unit != "" }), 0)
	for i := range s {
		if s[i].unit == "" && s[i].number.Sign() == 0 {
			s[i].unit, s[i].unitSize, s[i].kind = s[lead].unit, s[lead].unitSize, s[lead].kind
		}
		if s[i].kind != s[lead].kind {
			return s, false, &decl.Problem{What: fmt.Sprintf("%s is %s, and %s is %s", texts[lead], s[lead].kind, texts[i], s[i].kind), Hint: "give FROM, TO and STEP each a unit of one kind"}
		}
	}
	return s, onClock, nil
}

func (s span) values(texts [3]string) ([]*big.Rat, *decl.Problem) {
	from, to, step := s[0].value(), s[1].value(), s[2].value()
	switch {
	case step.Sign() == 0:
		return nil, &decl.Problem{What: "the step is zero", Hint: "give a step above zero"}
	case from.Cmp(to) > 0:
		return nil, &decl.Problem{What: "this range runs backward", Hint: "write " + strings.TrimSuffix(texts[1]+".."+texts[0]+":"+strings.TrimPrefix(texts[2], "-"), ":")}
	case step.Sign() < 0:
		return nil, &decl.Problem{What: "the step is backward", Hint: "give a step above zero"}
	}
	steps := to.Quo(to.Sub(to, from), step)
	count := new(big.Int).Quo(steps.Num(), steps.Denom())
	count.Add(count, big.NewInt(1))
	if count.Cmp(big.NewInt(MaxPoints)) > 0 {
		return nil, tooManyPoints("this range has " + count.String() + " values")
	}
	values := []*big.Rat{from}
	for range count.Int64() - 1 {
		values = append(values, new(big.Rat).Add(values[len(values)-1], step))
	}
	return values, nil
}

// write formats values in the range's unit, or in the smallest of its units. Durations in mixed units are
// formatted as loopsim prints them: 500ms, 1s, 1m30s.
func (s span) write(values []*big.Rat) ([]string, *decl.Problem) {
	finest := slices.MinFunc(s[:], func(a, b amount) int { return a.unitSize.Cmp(b.unitSize) })
	mixedTimes := finest.kind == aDuration && slices.ContainsFunc(s[:], func(a amount) bool { return a.unit != finest.unit })
	texts := make([]string, len(values))
	for i, v := range values {
		if d, ok := asDuration(v); ok && mixedTimes {
			texts[i] = decl.FormatDuration(d)
			continue
		}
		number := new(big.Rat).Quo(v, finest.unitSize)
		decimals, exact := number.FloatPrec()
		if !exact {
			return nil, &decl.Problem{What: "these values cannot be written exactly in " + finest.unit, Hint: "give FROM, TO and STEP in one unit"}
		}
		texts[i] = number.FloatString(decimals) + finest.unit
	}
	return texts, nil
}

// asDuration converts seconds to a duration, and reports whether a scenario could have that duration.
func asDuration(seconds *big.Rat) (time.Duration, bool) {
	ns := new(big.Rat).Mul(seconds, big.NewRat(1e9, 1))
	d := time.Duration(ns.Num().Int64())
	return d, ns.IsInt() && ns.Num().IsInt64() && d >= 0 && d <= sim.MaxDuration
}

// timeOfDay returns 14:05 or 14:05:30 as the duration since midnight, or "".
func timeOfDay(text string) string {
	for _, layout := range []string{"15:04", time.TimeOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return decl.FormatDuration(t.Sub(t.Truncate(24 * time.Hour)))
		}
	}
	return ""
}

func timesOfDay(values []*big.Rat) []string {
	layout := "15:04"
	times := make([]time.Time, len(values))
	for i, v := range values {
		d, _ := asDuration(v) // it is under a day
		times[i] = times[i].Add(d)
		if d%time.Minute != 0 {
			layout = "15:04:05.999999999"
		}
	}
	texts := make([]string, len(times))
	for i, t := range times {
		texts[i] = t.Format(layout)
	}
	return texts
}
