package record

import (
	"slices"
	"strconv"
	"strings"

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
