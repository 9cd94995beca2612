package catalog

import (
	"slices"
	"strconv"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// offerOnEvent aims a fault at the event of one change, in every process that receives it.
func offerOnEvent(p plant.Pick) []plant.Offer {
	change := p.Event
	if change == nil || change.Type != record.Change {
		return nil
	}
	arrivals := 0
	for _, e := range p.Lane.Events[change.ID:] {
		if e.Version != change.Version || !p.Lane.Owns(e.Actor) {
			continue
		}
		if e.Type == record.Drop || e.Type == record.Lose && len(p.Lane.Loop.Copies) == 0 {
			return nil // it never arrives as it is
		}
		if e.Type == record.Cache && e.Reason == record.Watched {
			arrivals++
			p.At = min(p.At, e.At) // a viewer goes on showing an event for a moment after it arrives
		}
	}
	count := ""
	if arrivals > 1 {
		count = strconv.Itoa(arrivals)
	}
	return p.Offer("kind", change.Kind, "object", change.Name, "version", strconv.FormatInt(change.Version, 10), "count", count)
}

// offerOnCall aims a fault at one call. A call's fate is decided as it is sent, so the fault is armed at that time.
func offerOnCall(p plant.Pick, more ...string) []plant.Offer {
	call := p.Event
	if call == nil || call.Type != record.Call || !p.Lane.Owns(call.Actor) {
		return nil
	}
	verb := call.Verb
	if decl.Index(kube.VerbType(new(kube.Verb)).Scalar.Words, verb) < 0 { // it is a command, which has a name of its own
		verb = ""
	}
	position := 1
	for _, e := range slices.Backward(p.Lane.Events[:call.ID-1]) {
		if e.At != call.At {
			break
		}
		if e.Type == record.Call && p.Lane.Owns(e.Actor) && e.Kind == call.Kind && (verb == "" || e.Verb == verb) && (call.Name == "" || e.Name == call.Name) {
			position++
		}
	}
	nth := ""
	if position > 1 {
		nth = strconv.Itoa(position)
	}
	p.At = call.At
	return p.Offer(append([]string{"verb", verb, "kind", call.Kind, "object", call.Name, "nth", nth}, more...)...)
}

func offerFailCall(p plant.Pick) []plant.Offer {
	offers := offerOnCall(p)
	if offers != nil && p.Event.IsWrite() {
		offers = append(offers, offerOnCall(p, "error", string(kube.ErrTimeout), "applied", "true")...)
	}
	return offers
}

func offerSlowCall(p plant.Pick) []plant.Offer { return offerOnCall(p, "latency", p.Awhile) }

// offerOnWatch applies to an informer, and to its link with the API server.
func offerOnWatch(p plant.Pick) []plant.Offer {
	for _, end := range []record.Ref{p.Entity, p.To} {
		if kind := record.InformerOf(end); kind != "" {
			return p.Offer("kind", kind, "for", p.Awhile)
		}
	}
	if p.IsEntity() || p.Entity != record.APIServer && p.To != record.APIServer || p.Lane.OwnProcess(p.Entity)+p.Lane.OwnProcess(p.To) == "" {
		return nil
	}
	var offers []plant.Offer
	for _, kind := range p.Lane.Loop.Watches {
		offers = append(offers, p.Offer("kind", kind, "for", p.Awhile)...)
	}
	return offers
}

func offerOnProcess(p plant.Pick, lasts string) []plant.Offer {
	if !p.IsEntity() || p.Lane.OwnProcess(p.Entity) != p.Entity.Name || p.Entity.Name == "" {
		return nil
	}
	which := ""
	if i := slices.Index(p.Lane.Loop.Copies, p.Entity.Name); i >= 0 {
		which = strconv.Itoa(i + 1)
	}
	return p.Offer("for", lasts, "copy", which)
}

func offerCrash(p plant.Pick) []plant.Offer {
	return append(offerOnProcess(p, ""), offerOnProcess(p, p.Awhile)...)
}

func offerPause(p plant.Pick) []plant.Offer { return offerOnProcess(p, p.Awhile) }

func offerOutage(p plant.Pick) []plant.Offer {
	if !p.IsEntity() || p.Entity != record.APIServer {
		return nil
	}
	return p.Offer("for", p.Awhile)
}
