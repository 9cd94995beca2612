package catalog

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

type shuffleOrder struct {
	portable
	variant int
	lasts   time.Duration
}

func (a *shuffleOrder) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("variant", decl.Count(&a.variant, 1, 1_000_000), "1", "Which order. The same number and seed always give the same one."),
			decl.Option("for", plant.Span(&a.lasts), "forever", "How long the order is shuffled."),
		}
	}).Short("variant")
}

func (a *shuffleOrder) Describe() string {
	return fmt.Sprintf("work that is ready at the same instant runs in shuffled order number %d%s", a.variant, plant.UnlessEndless(a.lasts))
}

func (*shuffleOrder) Part() record.Part { return record.AtController }

func (a *shuffleOrder) Apply(s plant.Stage) {
	k := s.Server.Kernel
	k.Shuffle(k.Later(a.lasts), a.variant, s.Hits)
}
