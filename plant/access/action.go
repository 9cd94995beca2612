package access

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

type rotateSecret struct{}

func (rotateSecret) Type() decl.Type { return decl.Mapping(func() []decl.Field { return nil }) }

func (rotateSecret) Check(c plant.Config) *decl.Problem {
	return c.LackingNamed(api.AccessPart, "Secret")
}

func (rotateSecret) Describe() string { return "the Secret is given a new password" }

func (rotateSecret) Part() record.Part { return record.AtSetpoint }

func (rotateSecret) Apply(s plant.Stage) {
	s.Server.WhenUp(func() {
		*s.Hits++
		plant.Model[*System](s.Plant).Rotate()
	})
}
