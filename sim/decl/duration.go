package decl

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/loopsim/loopsim/sim"
)

const day = 24 * time.Hour

var timeUnits = []struct {
	size  time.Duration
	names []string
}{
	{time.Second, []string{"s", "sec", "secs", "second", "seconds"}},
	{time.Millisecond, []string{"ms", "msec", "msecs", "millisecond", "milliseconds"}},
	{time.Minute, []string{"m", "min", "mins", "minute", "minutes"}},
	{time.Hour, []string{"h", "hr", "hrs", "hour", "hours"}},
	{day, []string{"d", "day", "days"}},
	{7 * day, []string{"w", "week", "weeks"}},
	{time.Microsecond, []string{"us", "µs", "μs", "microsecond", "microseconds"}},
	{time.Nanosecond, []string{"ns", "nanosecond", "nanoseconds"}},
}

// ParseDuration reads durations such as 5ms, 1.5 min, 2h30m and 300d. Only
// zero may go without a unit.
func ParseDuration(text string) (time.Duration, *Problem) {
	const hint = "write a duration, such as 500ms, 30s, 1.5m or 2h30m"
	// Whole numbers do not need exact fractions, which take a third of the time to
	// read a scenario.
	if d, err := time.ParseDuration(text); err == nil && d <= sim.MaxDuration && !strings.ContainsAny(text, ".+-") {
		return d, nil
	}
	rest := strings.ToLower(strings.TrimSpace(text))
	if x, problem := ParseNumber(rest); problem == nil && x == 0 {
		return 0, nil
	} else if problem == nil && x > 0 {
		return 0, &Problem{What: rest + " has no unit", Hint: fmt.Sprintf("write %[1]ss for seconds, or %[1]sms or %[1]sm", rest)}
	}
	if strings.HasPrefix(rest, "-") {
		return 0, &Problem{What: text + " is negative", Hint: "write a duration of 0s or more"}
	}
	total := new(big.Rat)
	for more := true; more; more = rest != "" {
		var term *big.Rat
		term, rest = cutTerm(rest)
		if term == nil {
			return 0, &Problem{What: fmt.Sprintf("%q is not a duration", text), Hint: hint}
		}
		total.Add(total, term)
	}
	ns := new(big.Int).Quo(total.Num(), total.Denom())
	if !ns.IsInt64() || ns.Int64() > int64(sim.MaxDuration) {
		limit := FormatDuration(sim.MaxDuration)
		return 0, &Problem{What: text + " is past the limit of " + limit, Hint: "write a duration of at most " + limit}
	}
	return time.Duration(ns.Int64()), nil
}

// cutTerm reads one number and its unit from the front of s, as nanoseconds.
// It returns nil if there is none.
func cutTerm(s string) (*big.Rat, string) {
	const digits, longest = "0123456789", 40
	rest := strings.TrimLeft(s, digits+".")
	if exponent, ok := strings.CutPrefix(rest, "e"); ok {
		rest = strings.TrimLeft(strings.TrimLeft(exponent, "+-"), digits)
		if len(exponent)-len(rest) > len("-99") {
			return nil, ""
		}
	}
	number := s[:len(s)-len(rest)]
	if len(number) > longest {
		return nil, ""
	}
	term, ok := new(big.Rat).SetString(number)
	rest = strings.TrimSpace(rest)
	after := strings.TrimLeftFunc(rest, unicode.IsLetter)
	for _, unit := range timeUnits {
		if ok && slices.Contains(unit.names, rest[:len(rest)-len(after)]) {
			return term.Mul(term, big.NewRat(int64(unit.size), 1)), strings.TrimSpace(after)
		}
	}
	return nil, ""
}

// FormatDuration writes d exactly, as ParseDuration reads it: 1m30s, 300d.
func FormatDuration(d time.Duration) string {
	if d == sim.Never {
		return "never"
	}
	if d < time.Minute {
		return d.String()
	}
	var b strings.Builder
	for i, size := range []time.Duration{day, time.Hour, time.Minute} {
		if d >= size {
			b.WriteString(strconv.FormatInt(int64(d/size), 10) + "dhm"[i:i+1])
			d %= size
		}
	}
	if d > 0 {
		b.WriteString(strconv.FormatFloat(float64(d)/float64(time.Second), 'f', -1, 64) + "s")
	}
	return b.String()
}

// Duration is a length of time, 0s or more.
func Duration(p *time.Duration) Type { return timeSpan(0, func(d time.Duration) { *p = d }) }

// Period is a length of time above zero.
func Period(p *time.Duration) Type { return timeSpan(1, func(d time.Duration) { *p = d }) }

// DurationOrOff is a duration, or "off", which is stored as zero.
func DurationOrOff(p *time.Duration) Type { return Duration(p).OrWord("off", func() { *p = 0 }) }

// DurationOrNever is a duration, or "never", which is stored as [sim.Never].
func DurationOrNever(p *time.Duration) Type {
	return Duration(p).OrWord("never", func() { *p = sim.Never })
}

func timeSpan(least time.Duration, store func(time.Duration)) Type {
	return Type{Name: "duration", Scalar: &Scalar{Syntax: TimeSpan, Set: func(text string) (string, *Problem) {
		d, problem := ParseDuration(text)
		if problem != nil {
			return "", problem
		}
		if d < least {
			return "", &Problem{What: text + " is zero", Hint: "write a duration above zero, such as 5s"}
		}
		store(d)
		return FormatDuration(d), nil
	}}}
}
