package git

import (
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
)

// describe summarizes the replicas that the first commit and the head ask for, as in "Git: replicas 4". It gives
// no number if either commit omits replicas.
func (r *Repository) describe() string {
	first := r.Head
	if len(r.earlier) > 0 {
		first = r.earlier[0]
	}
	asked := func(c api.Commit) int { return c.Over(api.ClusterSpec{Replicas: -1}).Replicas }
	switch from, to := asked(first), asked(r.Head); {
	case from < 0 || to < 0:
		return "Git"
	case from == to:
		return fmt.Sprintf("Git: replicas %d", to)
	default:
		return fmt.Sprintf("Git: replicas %d → %d", from, to)
	}
}
