package operator

// fixedOrder is a mistake: it uses the same restart order for every change. Standbys first is
// right when max_connections rises, but when it falls the first standby cannot start. Primary
// first is right when it falls, but when it rises every standby pauses its replay.
type fixedOrder struct{ primaryFirst bool }

func (fixedOrder) limit(s snapshot, _ instance) int { return s.Spec.Parameters.MaxConnections }

func (o fixedOrder) next(s snapshot, stale []instance) instance {
	return pick(stale, s, o.primaryFirst)
}

func (fixedOrder) handsOver(snapshot) bool { return false }
