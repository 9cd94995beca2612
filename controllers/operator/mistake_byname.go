package operator

import "cmp"

// byName is a mistake: it promotes the standby with the lowest ordinal, however far behind it
// is. Commits that only another standby has are then lost.
type byName struct{}

func (byName) compare(a, b instance) int { return cmp.Compare(a.ordinal, b.ordinal) }
