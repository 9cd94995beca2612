package postgres

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/record"
)

// offerSlowness applies to an instance that does not lead, and to the stream that it receives.
func offerSlowness(p plant.Pick) []plant.Offer {
	e := p.Lane.Entity(p.Entity)
	if e == nil || e.Kind != instanceKind.Name || e.At(record.EndOf(p.At)).Leads || !p.IsEntity() && p.To.Kind != instanceKind.Name {
		return nil
	}
	return p.Offer("target", e.Name, "lag", p.Awhile)
}
