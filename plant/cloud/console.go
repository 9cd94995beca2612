package cloud

import (
	"math/rand/v2"

	"github.com/loopsim/loopsim/plant/api"
)

// Pick says which resources a person at the provider's console lays hands on.
type Pick struct {
	Type api.CloudType
	// Count of them are drawn from Random.
	Count  int
	Random *rand.Rand
}

func (s *Service) pick(p Pick) (picked []*resource) {
	for _, a := range s.Audit.accounts {
		for _, r := range a.resources {
			if r.Type == p.Type && !r.deleted {
				picked = append(picked, r)
			}
		}
	}
	p.Random.Shuffle(len(picked), func(i, j int) { picked[i], picked[j] = picked[j], picked[i] })
	return picked[:min(p.Count, len(picked))]
}

// ResizeByHand resizes resources, and returns how many. No controller is told.
func (s *Service) ResizeByHand(p Pick, size int) int {
	picked := s.pick(p)
	for _, r := range picked {
		s.resize(r, size, ", by hand")
	}
	return len(picked)
}

// DeleteByHand deletes resources with all that depends on them, and returns how
// many it picked. No controller is told.
func (s *Service) DeleteByHand(p Pick) int {
	picked := s.pick(p)
	for _, r := range picked {
		s.removeTree(r)
	}
	return len(picked)
}

func (s *Service) removeTree(r *resource) {
	for _, child := range r.children() {
		s.removeTree(child)
	}
	s.remove(r, ", by hand")
}
