package record

import (
	"errors"
	"fmt"
	"math"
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
