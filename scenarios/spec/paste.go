package spec

import (
	"slices"

	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/record"
)

// LaneLike returns a lane as one line of YAML. It has the given keys and values, followed by the other keys of a
// run's lane. If the type differs from that lane's, only the lane's override is copied.
func LaneLike(r *record.Recording, lane *record.Lane, keysAndValues ...string) (string, error) {
	d, root, err := reread(r)
	if err != nil {
		return "", err
	}
	like := &tree.Node{Kind: tree.Mapping}
	for pair := range slices.Chunk(keysAndValues, 2) {
		value, errs := tree.ParseFlag(pair[0], pair[1])
		d.failAll(errs)
		if value == nil {
			return "", d.errors
		}
		like.Put(pair[0], value)
	}
	sameType := like.Get("type").Text == lane.Type
	for _, n := range root.Get("controllers").Each() {
		for _, p := range n.Pairs {
			if itemName(n) == lane.Name && like.Get(p.Key) == nil && (sameType || p.Key == "override" || p.Key == "alongside") {
				like.Put(p.Key, p.Value)
			}
		}
	}
	return like.Inline(), nil
}
