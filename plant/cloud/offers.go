package cloud

import "github.com/loopsim/loopsim/plant"

func offerDelete(p plant.Pick) []plant.Offer {
	if !p.IsEntity() || p.Entity.Kind != resourceKind.Name {
		return nil
	}
	return p.Offer("id", p.Entity.Name)
}
