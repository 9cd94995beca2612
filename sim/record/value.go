package record

import (
	"errors"
	"math"
	"strconv"

	"github.com/loopsim/loopsim/sim/decl"
)

// Value is a metric's value. A time that never came is +Inf, and null in JSON.
type Value float64

// IsNever reports whether v is a time that never came.
func (v Value) IsNever() bool { return math.IsInf(float64(v), 1) }

// Tidy rounds to nine decimals, the resolution of the clock, so that 2.5025 s is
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
		return unit.Infinity()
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
		return unit.Infinity()
	case unit == decl.Seconds:
		return FromSeconds(float64(v)).Exact()
	case unit == decl.Bytes:
		return decl.FormatSize(float64(v))
	}
	return strconv.FormatFloat(float64(v)+0, 'f', -1, 64) + unit.Suffix()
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
