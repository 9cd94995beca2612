package plant

import (
	"fmt"
	"math"
	"time"
)

// Extent is how many things a fault hits. With none of its options given it is the next
// one. Otherwise the fault ends with whichever runs out first.
type Extent struct {
	Count       int
	Probability float64
	Lasts       time.Duration

	HasCount, HasProbability, HasEnd bool
}

// Limit returns the most that are hit.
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

// Words describes what is hit, with the verb that suits one or many.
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
