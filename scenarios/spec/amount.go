package spec

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/loopsim/loopsim/scenarios/internal/pattern"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// amount is a number and its unit. The number is a fraction and not a float, so that three steps of 0.1 are
// exactly 0.3.
type amount struct {
	number *big.Rat
	unit   string
	// unitSize is the size of the unit in seconds, bytes or percent.
	unitSize *big.Rat
	kind     amountKind
}

type amountKind string

const (
	aNumber     amountKind = "a plain number"
	aDuration   amountKind = "a duration"
	aSize       amountKind = "a size"
	aRate       amountKind = "a rate of bytes"
	aFrequency  amountKind = "a frequency"
	aPercentage amountKind = "a percentage"
)

func (a amount) value() *big.Rat { return new(big.Rat).Mul(a.number, a.unitSize) }

// units resolves the two suffixes whose meaning depends on the key.
type units struct {
	// postgres makes 1MB 1024kB, and cores makes 500m a half.
	postgres, cores bool
}

func unitsAt(path string) units {
	folded := "." + decl.Fold(path)
	return units{postgres: strings.Contains(folded, ".parameters."), cores: strings.HasSuffix(folded, "."+requestKey)}
}

// numberAndUnit limits the number of digits, since big.Rat would try to compute 1e999999999.
var numberAndUnit = pattern.Lazy(`^([+-]?(?:\d[\d_]{0,39}\.?\d{0,40}|\.\d{1,40})(?:[eE][+-]?\d\d?)?)\s*(.*)$`)

// read reads a quantity, and reports whether the text is one.
func (u units) read(text string) (amount, bool) {
	parts := numberAndUnit().FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return amount{}, false
	}
	a := amount{unit: parts[2], unitSize: big.NewRat(1, 1)}
	a.number, _ = new(big.Rat).SetString(strings.ReplaceAll(parts[1], "_", "")) // it is what the pattern let through
	what, per, isRate := strings.Cut(a.unit, "/")
	bytes, period := u.bytesIn(what), cmp.Or(secondsIn(per), secondsIn("1"+strings.TrimSpace(per)))
	switch {
	case a.unit == "":
		a.kind = aNumber
	case a.unit == "%":
		a.kind = aPercentage
	case a.unit == "m" && u.cores:
		a.kind, a.unitSize = aNumber, big.NewRat(1, 1000)
	case isRate && period != nil && what == "":
		a.kind, a.unitSize = aFrequency, period.Inv(period)
	case isRate && period != nil && bytes != nil:
		a.kind, a.unitSize = aRate, bytes.Quo(bytes, period)
	case !isRate && bytes != nil:
		a.kind, a.unitSize = aSize, bytes
	case strings.ContainsAny(a.unit, "0123456789"): // as in 1m30s
		a = amount{number: secondsIn(text), unit: "s", unitSize: a.unitSize, kind: aDuration}
	default:
		a.kind, a.unitSize = aDuration, secondsIn("1"+a.unit)
	}
	return a, a.number != nil && a.unitSize != nil
}

// bytesIn returns the number of bytes in a unit, or nil if it is not a unit of size.
func (u units) bytesIn(unit string) *big.Rat {
	var bytes int64
	t := decl.Size(&bytes)
	if u.postgres {
		t = decl.Memory(&bytes)
	}
	if _, problem := t.Scalar.Set("1" + unit); problem != nil || strings.ContainsAny(unit, "0123456789") {
		return nil
	}
	return big.NewRat(bytes, 1)
}

// secondsIn returns a positive duration in seconds, or nil if the text is not one.
func secondsIn(text string) *big.Rat {
	d, problem := decl.ParseDuration(text)
	if problem != nil || d == 0 {
		return nil
	}
	return big.NewRat(int64(d), 1e9)
}

func (u units) level(text string) record.Level {
	level := record.Level{Text: text}
	if a, ok := u.read(text); ok {
		level.Number, _ = a.value().Float64()
		level.IsNumber = true
	}
	return level
}
