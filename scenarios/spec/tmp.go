package spec
import "github.com/loopsim/loopsim/scenarios/internal/catalog"
func (s *Scenario) InvariantNames() (n []string) { for _, i := range catalog.Invariants { n = append(n, i.Name) }; return }
