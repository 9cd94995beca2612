package record

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// Time is an instant or a length of time. In JSON it is seconds, exact to the
// nanosecond.
type Time time.Duration

// Never is the end of something that does not end. In JSON it is null.
const Never = Time(sim.Never)

// Seconds returns t in seconds.
func (t Time) Seconds() float64 { return time.Duration(t).Seconds() }

// FromSeconds returns the time nearest to s seconds.
func FromSeconds(s float64) Time { return Time(math.Round(s * 1e9)) }

// String rounds t to about three figures, for reading: 12.5ms, 50s, 5m28s.
func (t Time) String() string {
	d := time.Duration(t)
	switch {
	case t == Never:
	case d >= 24*time.Hour:
		d = d.Round(time.Minute)
	case d >= time.Minute:
		d = d.Round(time.Second)
	default:
		grain := time.Nanosecond
		for d >= 1000*grain {
			grain *= 10
		}
		d = d.Round(grain)
	}
	return decl.FormatDuration(d)
}

// Exact writes t with nothing rounded away.
func (t Time) Exact() string { return decl.FormatDuration(time.Duration(t)) }

// Clock writes an instant exactly if that is short, so that the entries of a
// burst can be told apart.
func (t Time) Clock() string {
	if exact := t.Exact(); len(exact) <= len("10m30.25s") {
		return exact
	}
	return t.String()
}

// Stamp writes an instant to the millisecond: 2.503s, 1m0.013s.
func (t Time) Stamp() string { return decl.FormatDuration(time.Duration(t).Round(time.Millisecond)) }

// Fixed writes an instant to a tenth of a millisecond, in columns that line up.
func (t Time) Fixed() string {
	const grain, second = Time(100 * time.Microsecond), Time(time.Second)
	seconds := t % Time(time.Minute)
	fixed := fmt.Sprintf("%d.%04ds", seconds/second, seconds%second/grain)
	if t == seconds {
		return fixed
	}
	return fmt.Sprintf("%s%08s", (t - seconds).Exact(), fixed)
}

// Decimal writes t in seconds, with nothing rounded away.
func (t Time) Decimal() string {
	const second = Time(time.Second)
	fraction := strconv.FormatInt(int64(second+t%second), 10)[1:]
	return strings.TrimSuffix(strconv.FormatInt(int64(t/second), 10)+"."+strings.TrimRight(fraction, "0"), ".")
}

// MarshalJSON writes seconds.
func (t Time) MarshalJSON() ([]byte, error) {
	if t == Never {
		return []byte("null"), nil
	}
	return []byte(t.Decimal()), nil
}

// UnmarshalJSON reads seconds.
func (t *Time) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		*t = Never
		return nil
	}
	d, err := time.ParseDuration(string(data) + "s")
	if err != nil { // a JSON tool may have rewritten 0.000001 as 1e-06
		var s float64
		s, err = strconv.ParseFloat(string(data), 64)
		d = time.Duration(FromSeconds(min(s, 1e9)))
	}
	if err != nil || d < 0 {
		return errors.New("a time is not a number of seconds, 0 or more")
	}
	*t = Time(d)
	return nil
}

// Value is a metric's value. A time that never came is +Inf, and null in JSON.
type Value float64

// IsNever reports whether v is a time that never came.
func (v Value) IsNever() bool { return math.IsInf(float64(v), 1) }

// Tidy rounds to nine decimals, the grain of the clock, so that 2.5025 s is
// not reported as 2.5025000000000004. A large number keeps three.
func Tidy(x float64) float64 {
	if math.Abs(x) >= 1e6 {
		return math.Round(x*1e3) / 1e3
	}
	return math.Round(x*1e9) / 1e9
}

// Format writes v for reading, rounded to about three figures.
func (v Value) Format(unit Unit) string {
	x := float64(v)
	switch {
	case v.IsNever():
		return "never"
	case unit == decl.Seconds && x < 0:
		return "-" + (-v).Format(unit)
	case unit == decl.Seconds:
		return FromSeconds(x).String()
	case unit == decl.Bytes:
		return decl.RoundSize(x)
	case math.Abs(x) >= 1e9 && unit == decl.Percent:
		return strconv.FormatFloat(x, 'g', 3, 64) + "%"
	case math.Abs(x) >= 1e9:
		return strconv.FormatFloat(x, 'g', 3, 64)
	case math.Abs(x) >= 100:
		x = math.Round(x)
	default:
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64) // what was just formatted parses
	}
	return Value(x).Exact(unit)
}

// Exact writes v with nothing rounded away.
func (v Value) Exact(unit Unit) string {
	switch {
	case v.IsNever():
		return "never"
	case unit == decl.Seconds:
		return FromSeconds(float64(v)).Exact()
	case unit == decl.Bytes:
		return decl.FormatSize(float64(v))
	case unit == decl.Percent:
		return v.Exact(decl.NoUnit) + "%"
	case unit == decl.PerSecond:
		return v.Exact(decl.NoUnit) + "/s"
	}
	return strconv.FormatFloat(float64(v)+0, 'f', -1, 64)
}

// MarshalJSON writes a number, or null for never.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.IsNever() {
		return []byte("null"), nil
	}
	return []byte(v.Exact(decl.NoUnit)), nil
}

// UnmarshalJSON reads a number, or null for never.
func (v *Value) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		*v = Value(math.Inf(1))
		return nil
	}
	x, err := strconv.ParseFloat(string(data), 64)
	if err != nil {
		return errors.New("a metric's value is not a number")
	}
	*v = Value(x)
	return nil
}

// Plural writes a count with its noun: "1 Pod", "2 Pods".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Count is like [Plural], for a kind of any name: 2 Ingresses, 2 NetworkPolicies, 2 Endpoints.
func Count(n int, kind string) string {
	ends := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(kind, s) })
	}
	switch {
	case n == 1:
	case ends("ss", "us", "is", "x", "ch", "sh"):
		kind += "es"
	case ends("y") && !ends("ay", "ey", "oy"):
		kind = strings.TrimSuffix(kind, "y") + "ies"
	case !ends("s"):
		kind += "s"
	}
	return strconv.Itoa(n) + " " + kind
}

// Number writes a value that has no unit.
func Number(x float64) string { return Value(x).Format(decl.NoUnit) }

// WholeStep returns the least of 1, 2, 5, 10, 20 … that divides a span into at
// most most whole steps.
func WholeStep(span float64, most int) float64 {
	step := 1.0
	for i := 0; math.Floor(span/step) > float64(most); i++ {
		step *= []float64{2, 2.5, 2}[i%3]
	}
	return step
}

// Ticks returns round times from one to another, with at most most steps
// between them: multiples of 10s, 30s, 2m, 6h and the like.
func Ticks(from, to Time, most int) []Time {
	const s, m, h, d = Time(time.Second), Time(time.Minute), Time(time.Hour), Time(24 * time.Hour)
	const furthest = Never / 4 // so that no sum overflows
	from, to = min(max(from, -furthest), furthest), min(max(to, -furthest), furthest)
	var steps []Time
	for power := Time(1); power < s; power *= 10 {
		steps = append(steps, power, 2*power, 5*power)
	}
	steps = append(steps, s, 2*s, 5*s, 10*s, 15*s, 30*s, m, 2*m, 5*m, 10*m, 15*m, 30*m, h, 2*h, 3*h, 6*h, 12*h)
	for power := d; power <= 1000*d; power *= 10 {
		steps = append(steps, power, 2*power, 5*power)
	}
	step := steps[len(steps)-1]
	if i := slices.IndexFunc(steps, func(step Time) bool { return (to-from)/step <= Time(max(most, 1)) }); i >= 0 {
		step = steps[i]
	}
	var ticks []Time
	for t := (from + step - 1) / step * step; t <= to; t += step {
		ticks = append(ticks, t)
	}
	return ticks
}
