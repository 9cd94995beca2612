package rbac

import (
	"github.com/loopsim/loopsim/scenarios/simtest/internal/access"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// RequestOf returns the request that a call makes.
func RequestOf(call access.Call) Request {
	verb, name := call.Verb.String(), call.Key.Name
	switch {
	case call.Collection && call.Verb == kube.VerbDelete:
		verb = "deletecollection"
	case call.Subresource == "eviction":
		verb = "create"
	case call.Collection:
		name = call.SelectedName
	case call.Verb == kube.VerbCreate: // the name is in the body, which RBAC does not read
		name = ""
	}
	r := call.Kind.Request(verb, call.Namespace, name)
	r.Subresource = call.Subresource
	return r
}

// AuthorizeCall authorizes a call that is about to commit. A write that would create its object, as a server-side
// apply can, needs the verb create too.
func (p *Policy) AuthorizeCall(s *apiserver.Server, call access.Call) error {
	if p == nil {
		return nil
	}
	r := RequestOf(call)
	if err := p.Authorize(r); err != nil || !call.Upsert || s.Exists(call.Kind, call.Key) {
		return err
	}
	r.Verb = "create"
	return p.Authorize(r)
}
