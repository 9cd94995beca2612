package decl

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// The binary sizes.
const (
	KiB = 1 << (10 * (iota + 1))
	MiB
	GiB
	TiB
	PiB
)

// MaxSize bounds every size, so that a float64 holds it to the byte.
const MaxSize = 4 * PiB

const prefixes = "KMGTP"

// ParseSize reads sizes such as 10Gi, 10GiB, 10 GB and 512k, as bytes. A prefix
// with an i is a power of 1024, and one without a power of 1000. Only zero may
// go without a unit.
func ParseSize(text string) (float64, *Problem) { return parseSize(text, 1000) }

// parseSize reads a size in which a prefix without an i is a power of plain.
func parseSize(text string, plain float64) (float64, *Problem) {
	text = strings.TrimSpace(text)
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	unit := text[len(digits):]
	x, problem := ParseNumber(digits)
	scale, known := sizeUnit(unit, plain)
	switch {
	case problem != nil && strings.Contains(digits, ","):
		return 0, &Problem{What: fmt.Sprintf("%q is not a size", text), Hint: problem.Hint}
	case problem != nil || !known:
		return 0, &Problem{What: fmt.Sprintf("%q is not a size", text), Hint: "write one such as 10Gi, 10GiB or 10 GB"}
	case unit == "m" || unit == "mB" || unit == "pB":
		return 0, &Problem{What: text + " has a small " + unit[:1] + ", which means a fraction of a byte", Hint: largerUnits(digits, unit)}
	case len(unit) > 1 && strings.HasSuffix(unit, "b") && unit != strings.ToLower(unit):
		return 0, &Problem{What: text + " has a small b, which means bits", Hint: "for bytes, write " + strings.TrimSuffix(text, "b") + "B"}
	case x < 0:
		return 0, &Problem{What: text + " is negative", Hint: "write a size of 0 or more"}
	case unit == "" && x > 0:
		return 0, &Problem{What: text + " has no unit", Hint: fmt.Sprintf("write %[1]sGi, or %[1]sMi or %[1]sB", text)}
	case x*scale > MaxSize:
		return 0, &Problem{What: text + " is past the limit of " + FormatSize(MaxSize), Hint: "write a smaller size"}
	}
	return x * scale, nil
}

// largerUnits suggests what was probably meant by 512m, which Kubernetes reads as 0.512 bytes.
func largerUnits(digits, unit string) string {
	return fmt.Sprintf("write %[1]s%[2]sB or %[1]s%[2]si", strings.TrimSpace(digits), strings.ToUpper(unit[:1]))
}

func sizeUnit(unit string, plain float64) (scale float64, known bool) {
	unit = strings.ToUpper(unit)
	for _, bytes := range []string{"BYTES", "BYTE", "B"} {
		if prefix, ok := strings.CutSuffix(unit, bytes); ok {
			unit = prefix
			break
		}
	}
	if unit == "" {
		return 1, true
	}
	if prefix, binary := strings.CutSuffix(unit, "I"); binary {
		unit, plain = prefix, 1024
	}
	power := strings.Index(prefixes, unit) + 1
	return math.Pow(plain, float64(power)), len(unit) == 1 && power > 0
}

// FormatSize writes a size exactly, as ParseSize reads it: 10Gi, 2.5MB, 17B.
func FormatSize(bytes float64) string {
	best := strconv.FormatFloat(bytes, 'f', -1, 64) + "B"
	for power := 1; power <= len(prefixes); power++ {
		prefix := prefixes[power-1 : power]
		for i, unit := range []string{prefix + "i", strings.Replace(prefix, "K", "k", 1) + "B"} {
			scale := math.Pow([]float64{1024, 1000}[i], float64(power))
			if text := strconv.FormatFloat(bytes/scale, 'f', -1, 64) + unit; bytes >= scale && len(text) <= len(best) {
				best = text
			}
		}
	}
	return best
}

// RoundSize writes a size for reading, to about three figures: 8.25Gi, 10GB.
func RoundSize(bytes float64) string {
	if bytes < 0 {
		return "-" + RoundSize(-bytes)
	}
	// Only small or round sizes have a short spelling, and searching for it is slow.
	if n := math.Round(bytes); n < 1e4 || math.Mod(n, 100) == 0 || math.Mod(n, 512) == 0 {
		if exact := FormatSize(n); len(exact) <= len("100Gi") {
			return exact
		}
	}
	power := min(int(math.Log2(bytes))/10, len(prefixes))
	x := bytes / math.Pow(1024, float64(power))
	if x < 100 {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64) // what was just formatted parses
	} else {
		x = math.Round(x)
	}
	return strconv.FormatFloat(x, 'f', -1, 64) + prefixes[power-1:power] + "i"
}

// Size is a number of bytes.
func Size(p *int64) Type { return size(p, 1000, FormatSize) }

// Memory is a size as postgresql.conf has it, where 1MB is 1024kB.
func Memory(p *int64) Type { return size(p, 1024, FormatMemory) }

// FormatMemory writes a size as [Memory] reads it: 64MB.
func FormatMemory(bytes float64) string {
	unit := "B"
	for _, larger := range []string{"kB", "MB", "GB", "TB"} {
		if bytes == 0 || math.Mod(bytes, 1024) != 0 {
			break
		}
		bytes, unit = bytes/1024, larger
	}
	return strconv.FormatFloat(bytes, 'f', -1, 64) + unit
}

func size(p *int64, plain float64, format func(float64) string) Type {
	return Type{Name: "size", Scalar: &Scalar{Syntax: Quantity, Set: func(text string) (string, *Problem) {
		bytes, problem := parseSize(text, plain)
		if problem != nil {
			return "", problem
		}
		*p = int64(math.Round(bytes))
		return format(float64(*p)), nil
	}}}
}

// cutPer splits "5MB/s" into its amount and the seconds that it is for.
func cutPer(text string) (amount string, seconds float64, ok bool) {
	amount, per, ok := strings.Cut(text, "/")
	per = strings.TrimSpace(per)
	if strings.IndexFunc(per, unicode.IsLetter) == 0 { // a unit such as "s" needs a number, but "5m" already has one
		per = "1" + per
	}
	d, problem := ParseDuration(per)
	return amount, d.Seconds(), ok && problem == nil && d > 0
}

// ParseRate reads rates such as 5MB/s and 2 GiB/h, as bytes a second.
func ParseRate(text string) (float64, *Problem) {
	const hint = "write bytes over a time, such as 5MB/s or 2Gi/h"
	amount, seconds, ok := cutPer(text)
	bytes, problem := ParseSize(amount)
	switch unit := strings.TrimSpace(amount); {
	case problem == nil && bytes == 0 && unit == strings.TrimSpace(text):
		return 0, nil
	case strings.HasSuffix(unit, "bit") || strings.HasSuffix(unit, "bps") || strings.HasSuffix(unit, "b") && unit != strings.ToLower(unit):
		return 0, &Problem{What: text + " is in bits", Hint: hint}
	case !ok:
		return 0, &Problem{What: fmt.Sprintf("%q is not a rate", text), Hint: hint}
	case problem != nil:
		return 0, &Problem{What: problem.What, Hint: hint}
	case strings.HasSuffix(unit, "b"):
		digits := strings.TrimRightFunc(unit, unicode.IsLetter)
		inBytes := digits + strings.Replace(strings.ToUpper(unit[len(digits):]), "I", "i", 1)
		return 0, &Problem{What: text + " has a small b, which means bits", Hint: "for bytes, write " + inBytes + text[len(amount):]}
	}
	return bytes / seconds, nil
}

// FormatRate writes bytes a second for reading: 5MB/s.
func FormatRate(rate float64) string { return RoundSize(rate) + "/s" }

// Rate is bytes a second.
func Rate(p *float64) Type {
	return Type{Name: "rate", Scalar: &Scalar{Syntax: Quantity, Set: func(text string) (string, *Problem) {
		rate, problem := ParseRate(text)
		if problem != nil {
			return "", problem
		}
		*p = rate
		return strings.Join(strings.Fields(text), ""), nil
	}}}
}

// PositiveRate is a [Rate] above zero.
func PositiveRate(p *float64) Type {
	return Rate(p).Where(func(text string) *Problem {
		if rate, problem := ParseRate(text); problem == nil && rate < 1 {
			return &Problem{What: text + " is too small", Hint: "write a rate of 1B/s or more"}
		}
		return nil
	})
}

// Frequency is how often something happens: 100/s, 5/min, or a number a second.
func Frequency(p *float64) Type {
	return Type{Name: "number a second", Scalar: &Scalar{Syntax: Quantity, Set: func(text string) (string, *Problem) {
		amount, seconds, ok := cutPer(text)
		if !ok {
			amount, seconds = text, 1
		}
		x, problem := ParseNumber(amount)
		if problem != nil || x < 0 || x > 1e9 {
			return "", &Problem{What: fmt.Sprintf("%q is not a number a second", text), Hint: "write one such as 100/s, from 0 to 1e9"}
		}
		*p = x / seconds
		return strconv.FormatFloat(*p, 'f', -1, 64) + "/s", nil
	}}}
}

// Percentage is a value from least to most percent, stored as a fraction (1 for
// 100%). The % sign is required, because 0.8 and 80 are both ambiguous without it.
func Percentage(p *float64, least, most float64) Type {
	return Type{Name: "percentage", Scalar: &Scalar{Syntax: Quantity, Set: func(text string) (string, *Problem) {
		digits, signed := strings.CutSuffix(strings.TrimSpace(text), "%")
		x, problem := ParseNumber(digits)
		hint := fmt.Sprintf("write a percentage from %g%% to %g%%, with its sign", least, most)
		switch {
		case problem != nil || !signed && x != 0:
			return "", &Problem{What: fmt.Sprintf("%q is not a percentage", text), Hint: hint}
		case x < least || x > most:
			return "", &Problem{What: text + " is out of range", Hint: hint}
		}
		*p = x / 100
		return strconv.FormatFloat(x, 'f', -1, 64) + "%", nil
	}}}
}

// SizeOrShare is either a size or a percentage. The variable of the other form is
// set to zero.
func SizeOrShare(bytes *int64, share *float64) Type {
	return Type{Name: "size or percentage", Scalar: &Scalar{Syntax: Quantity, Set: func(text string) (string, *Problem) {
		*bytes, *share = 0, 0
		if strings.Contains(text, "%") {
			return Percentage(share, 0, 1000).Scalar.Set(text)
		}
		canonical, problem := Size(bytes).Scalar.Set(text)
		if problem != nil {
			problem.Hint += ", or a percentage"
		}
		return canonical, problem
	}}}
}
