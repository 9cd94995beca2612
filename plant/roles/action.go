package roles

import (
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// watchRenewal is how long a watch outlives its permission. The API server authorizes a watch only when it begins,
// and a reflector's watch lasts from 5 to 10 minutes.
const watchRenewal = 5 * time.Minute

// amend is grant and revoke.
type amend struct {
	grants   bool
	rule     kube.Rule
	lasts    time.Duration
	declared []*kube.Kind
}

func (a *amend) UseKinds(declared []*kube.Kind) { a.declared = declared }

func (a *amend) Type() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return append(a.rule.Fields(api.Resources(a.declared)), decl.Option("for", plant.Span(&a.lasts), "forever", "How long until the change is undone."))
	}).Checked(a.rule.Check)
}

func (*amend) Check(c plant.Config) *decl.Problem {
	problem := c.Lacking(api.RolesPart)
	if problem != nil {
		problem.What = "no controller has a role"
	}
	return problem
}

func (*amend) Part() record.Part { return record.AtActuator }

func (a *amend) Describe() string {
	return "the controller's role " + plant.Either(a.grants, "gains ", "loses ") + a.rule.String() + plant.UnlessEndless(a.lasts)
}

func (a *amend) Apply(s plant.Stage) {
	*s.Hits++
	k, role := s.Server.Kernel, &s.Subject.Role
	change := &kube.Amendment{Rule: &a.rule, Grants: a.grants, Cause: k.Cause()}
	role.Amend(change)
	roleChanged(s)
	k.After(a.lasts, func() {
		role.Restore(change)
		text := "the controller's role " + plant.Either(a.grants, "loses ", "regains ") + a.rule.String()
		s.Server.Recorder.EmitCause(record.Event{Type: record.Plant, Actor: record.World, Text: text, Notable: true})
		roleChanged(s)
	})
}

func roleChanged(s plant.Stage) {
	plant.Model[*authorizer](s.Plant).amended()
	for _, informer := range s.Subject.Informers(nil) {
		if !informer.Permitted() {
			s.Server.Kernel.After(watchRenewal, informer.RenewWatch)
		}
	}
}
