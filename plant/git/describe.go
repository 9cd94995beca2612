package git

import (
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
)

// describe says how many replicas the first commit and the head ask for: "Git: replicas 4". It
// gives no number if either leaves that to others.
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
