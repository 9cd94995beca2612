package custom

import (
	"strings"

	"github.com/loopsim/loopsim/plant"
)

// offerDelete offers to delete any entity. The action's own check refuses a kind that the scenario does not declare.
func offerDelete(p plant.Pick) []plant.Offer {
	if !p.IsEntity() || p.Entity.Name == "" {
		return nil
	}
	namespace, name, found := strings.Cut(p.Entity.Name, "/")
	if !found {
		namespace, name = "", p.Entity.Name
	}
	return p.Offer("kind", p.Entity.Kind, "name", name, "namespace", namespace)
}
