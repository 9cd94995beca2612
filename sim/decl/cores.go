package decl

import (
	"fmt"
	"strings"
)

// Cores is an amount of CPU, or any other quantity that Kubernetes prints in thousandths.
func Cores(p *float64) Type {
	return Type{Name: "CPU", Scalar: &Scalar{Syntax: Quantity, Set: func(text string) (string, *Problem) {
		digits, milli := strings.CutSuffix(strings.TrimSpace(text), "m")
		x, problem := ParseNumber(digits)
		if milli {
			x /= 1000
		}
		if problem != nil || x < 0 || x > 1e6 {
			return "", &Problem{What: fmt.Sprintf("%q is not a quantity from 0 to a million", text), Hint: "write one such as 500m or 2"}
		}
		*p = x
		return text, nil
	}}}
}
