package plant

import (
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// Pick is a thing that a user has pointed at in a viewer: an entity, a link, or an event or call in flight.
type Pick struct {
	Lane *record.Lane
	// Entity is the entity, or the near end of a link. To is the far end, and is zero if the pick is not a link.
	Entity, To record.Ref
	// Event is a [record.Change] on its way to the controller, or a [record.Call]. If it is set, Entity and To are zero.
	Event *record.Event
	// At is when an action on the thing fires, unless its [Offer] says otherwise.
	At record.Time
	// Awhile is a duration that is scaled to the length of the run.
	Awhile string
}

// Offer is a way to apply an action to exactly the thing that was picked.
type Offer struct {
	// Options are the action's options, as a file has them.
	Options string
	At      record.Time
}

// IsEntity reports whether the pick is an entity, and not a link, an event or a call.
func (p Pick) IsEntity() bool { return p.Event == nil && p.To == record.Ref{} }

// Offer returns one offer at the time of the pick. Its arguments are options, as keys and values in turn.
// An option with an empty value is left out.
func (p Pick) Offer(options ...string) []Offer {
	var pairs []string
	for i := 0; i < len(options); i += 2 {
		if options[i+1] != "" {
			pairs = append(pairs, options[i]+": "+quoteIfNeeded(options[i+1]))
		}
	}
	return []Offer{{Options: "{" + strings.Join(pairs, ", ") + "}", At: p.At}}
}

func quoteIfNeeded(value string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-./"
	if strings.Trim(value, plain) == "" && value[0] != '-' && !strings.EqualFold(value, "null") {
		return value
	}
	return strconv.Quote(value)
}
