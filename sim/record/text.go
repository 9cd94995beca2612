package record

import (
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
)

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

// Times writes how often: "once", "twice", "3 times".
func Times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	default:
		return strconv.Itoa(n) + " times"
	}
}

// QuoteInvariant quotes a name that is several words.
func QuoteInvariant(name string) string {
	if strings.Contains(name, " ") {
		return strconv.Quote(name)
	}
	return name
}

// DescribeCycle describes a sustained oscillation.
func DescribeCycle(m *analysis.Motion) string {
	between := "between " + Number(m.Low) + " and " + Number(m.High)
	if m.Regular {
		return "cycles " + between + " every " + FromSeconds(m.Period).String()
	}
	return "wanders " + between + ", turning back about every " + FromSeconds(m.Period/2).String()
}
