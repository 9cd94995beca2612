package external

import (
	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Provisioner is the design that keeps a load balancer for each cluster.
type Provisioner struct{ resourceOptions }

// Fields declares the options.
func (d *Provisioner) Fields() []decl.Field { return d.fields() }

// Role says what the controller needs and what it looks after.
func (d *Provisioner) Role() api.Role {
	return d.role(api.CloudDuties{Balancer: true}, api.BalancerFinalizer)
}

// Setup builds the controller.
func (d *Provisioner) Setup(m *manager.Manager, sensors api.Sensors) {
	res := d.resources(sensors, api.Balancer)
	r := d.reconciler(m, res, api.BalancerFinalizer, func(s *api.CloudStatus) *api.Ledger { return &s.Balancer })
	r.job = balancer{res}
	d.run(m, r)
}

// Loop describes the controller.
func (d *Provisioner) Loop() controllers.Loop { return d.loop("compares, then acts", "balancer") }

// Saga is the design that builds a stack of five resources for each cluster.
type Saga struct {
	resourceOptions
	compensates bool
}

// Fields declares the options.
func (d *Saga) Fields() []decl.Field {
	return append([]decl.Field{
		decl.Option("compensate", decl.Bool(&d.compensates), "true", "Whether a permanent error undoes the earlier steps, in reverse order, or leaves them in place."),
	}, d.fields()...)
}

// Role says what the controller needs and what it looks after.
func (d *Saga) Role() api.Role { return d.role(api.CloudDuties{Stack: true}, api.StackFinalizer) }

// Setup builds the controller.
func (d *Saga) Setup(m *manager.Manager, sensors api.Sensors) {
	job := saga{d.resources(sensors, api.Stack[:]...), d.compensates, d.retry}
	r := d.reconciler(m, job.resources, api.StackFinalizer, func(s *api.CloudStatus) *api.Ledger { return &s.Stack })
	r.job = job
	d.run(m, r)
}

// Loop describes the controller.
func (d *Saga) Loop() controllers.Loop { return d.loop("five steps, in order", "saga") }

// Notifier is the design that announces each generation of a cluster's spec.
type Notifier struct{ options }

// Fields declares the options.
func (d *Notifier) Fields() []decl.Field { return d.fields() }

// Role says what the controller needs and what it looks after.
func (*Notifier) Role() api.Role {
	return api.Role{LooksAfter: []api.Part{api.CloudPart}, Cloud: api.CloudDuties{Notices: true}}
}

// Setup builds the controller.
func (d *Notifier) Setup(m *manager.Manager, sensors api.Sensors) {
	r, _ := d.reconciler(m, func(s *api.CloudStatus) *api.Ledger { return &s.Notice })
	r.job = notice{d.cloud(sensors), d.once()}
	d.run(m, r)
}

// Loop describes the controller.
func (d *Notifier) Loop() controllers.Loop { return d.loop("announces a new spec", "notice") }
