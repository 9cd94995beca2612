package operator

// fixedOrder is a mistake: one order for every change. Standbys first is right
// on the way up, and on the way down the first of them cannot start. Primary
// first is right on the way down, and on the way up it pauses every standby.
type fixedOrder struct{ primaryFirst bool }

func (fixedOrder) limit(s snapshot, _ instance) int { return s.Spec.Parameters.MaxConnections }

func (o fixedOrder) next(s snapshot, stale []instance) instance {
	return pick(stale, s, o.primaryFirst)
}

func (fixedOrder) handsOver(snapshot) bool { return false }
