package network

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim/record"
)

// partyOf returns what a partition calls an entity, or "" if the entity has no place in the network.
func partyOf(p plant.Pick, ref record.Ref) string {
	switch {
	case ref == record.APIServer:
		return apiWord
	case p.Lane.OwnProcess(ref) != "":
		return controllerWord
	case ref.Kind == Clients || ref.Kind == api.Services.Name: // the clients' traffic goes through the Service
		return clientsWord
	case ref == nodes.Ref(ref.Name) || pods.IsPod(p.Lane, ref, p.At):
		return ref.Name
	default:
		return ""
	}
}

// offerPartition cuts a link, or cuts an entity off from everything else.
func offerPartition(p plant.Pick) []plant.Offer {
	cut, from := partyOf(p, p.Entity), partyOf(p, p.To)
	if cut == clientsWord && from == clientsWord { // the link to the Service, which leads to the primary
		from = "primary"
	}
	if cut == "" || cut == from || from == "" && !p.IsEntity() {
		return nil
	}
	return append(p.Offer("cut", cut, "from", from, "for", p.Awhile), p.Offer("cut", cut, "from", from)...)
}
