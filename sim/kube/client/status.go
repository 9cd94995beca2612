package client

import "github.com/loopsim/loopsim/sim/kube"

// MergeStatus is like PatchStatus, and returns what was stored. The patch carries
// r's UID, so it is a Conflict if another object has taken the name.
func (c Client[Spec, Status]) MergeStatus(ctx *Context, r kube.Resource[Spec, Status], status Status, lock Locking) (kube.Resource[Spec, Status], error) {
	after := r
	after.Status = status
	return c.through(kube.Status).returning(ctx, kube.VerbPatch, r.Name, func(s *kube.Server, by string) (*kube.Object, error) {
		if current := s.Get(c.kind.Kind, r.Key); current != nil && current.UID != r.UID {
			return nil, kube.ErrConflict
		}
		return s.Patch(by, kube.Patch{Before: c.kind.Object(r), After: c.kind.Object(after), Lock: bool(lock)}, kube.Status)
	})
}
