package plant

import (
	"fmt"
	"math"
	"time"
)

// Extent is how many things a fault affects. If none of its options is given, the fault affects only the next one.
// Otherwise it ends when the count or the duration runs out, whichever is first.
type Extent struct {
	Count       int
	Probability float64
	Lasts       time.Duration

	HasCount, HasProbability, HasEnd bool
}

// Limit returns the largest number of things that the fault can affect.
func (x *Extent) Limit() int {
	switch {
	case x.HasCount:
		return x.Count
	case x.HasProbability || x.HasEnd:
		return math.MaxInt
	default:
		return 1
	}
}

// Words describes what the fault affects. It uses the verb one for a single thing, and the verb many for several.
func (x *Extent) Words(noun, one, many string) string {
	var words string
	switch n := x.Limit(); {
	case x.HasProbability && x.Probability < 1:
		words = fmt.Sprintf("%.3g%% of %ss %s", 100*x.Probability, noun, many)
		if x.HasCount {
			words += fmt.Sprintf(", %d at most", n)
		}
	case n == math.MaxInt:
		words = fmt.Sprintf("every %s %s", noun, one)
	case n == 1:
		words = fmt.Sprintf("the next %s %s", noun, one)
	default:
		words = fmt.Sprintf("the next %d %ss %s", n, noun, many)
	}
	if x.HasEnd {
		words += "," + Lasting(x.Lasts)
	}
	return words
}
