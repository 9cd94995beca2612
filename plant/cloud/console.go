package cloud

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

// This file has the changes that a person makes in the provider's console. They send no event to any controller.

// ResizeByHand resizes a cluster's balancers, and returns how many it has.
func (s *Service) ResizeByHand(cluster kube.Key, size int) int {
	return s.each(cluster, api.Balancer, func(r *resource) { s.resize(r, size, ", by hand") })
}

// DeleteByHand deletes a cluster's resources of a type, with all that depends on them,
// and returns how many of that type it had.
func (s *Service) DeleteByHand(cluster kube.Key, t api.CloudType) int {
	return s.each(cluster, t, s.removeTree)
}

// deleteByID is like DeleteByHand, for one resource.
func (s *Service) deleteByID(cluster kube.Key, id api.CloudID) int {
	for _, r := range s.Audit.byKey[cluster].resources {
		if r.ID == id && !r.deleted {
			s.removeTree(r)
			return 1
		}
	}
	return 0
}

func (s *Service) each(cluster kube.Key, t api.CloudType, do func(*resource)) (n int) {
	for _, r := range s.Audit.byKey[cluster].resources {
		if r.Type == t && !r.deleted {
			do(r)
			n++
		}
	}
	return n
}

func (s *Service) removeTree(r *resource) {
	for _, child := range r.children() {
		s.removeTree(child)
	}
	s.remove(r, ", by hand")
}
