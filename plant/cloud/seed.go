package cloud

import (
	"github.com/loopsim/loopsim/plant/api"
)

// Settle gives a cluster that is about to be seeded the status and finalizers that
// its controllers would have given it.
func (s *Service) Settle(cluster *api.Cluster) {
	if !s.config.Provisioned {
		return
	}
	ledger := func(wanted bool, types ...api.CloudType) (l api.Ledger) {
		if wanted {
			l.ObservedGeneration, l.Condition.Reason = 1, api.Provided
			for i, t := range types {
				l.Steps[i] = api.Checkpoint{State: api.StepReady, ID: s.nextID(t)}
			}
		}
		return l
	}
	t := s.Audit.tenancy
	cluster.Status.Cloud = &api.CloudStatus{Balancer: ledger(t.Balancer, api.Balancer), Stack: ledger(t.Stack, api.Stack[:]...), Notice: ledger(t.Notices, "message")}
	if notice := &cluster.Status.Cloud.Notice; t.Notices {
		notice.Announcing, notice.Steps[0].State = 1, api.StepMade
	}
	cluster.Status.Cloud.Stack.Built = t.Stack
	for _, finalizer := range t.Finalizers {
		cluster.AddFinalizer(finalizer)
	}
}

// adopt creates the resources that a new cluster's status refers to. Only a seeded cluster starts with a status.
func (s *Service) adopt(a *account, cluster api.Cluster) {
	status, tags := cluster.Status.InCloud(), api.Tags{Cluster: cluster.Name, UID: cluster.UID}
	seed := func(l api.Ledger, size int, types ...api.CloudType) {
		var parent *resource
		for i, t := range types {
			if id := l.Steps[i].ID; id != "" {
				parent = s.add(a, api.CloudResource{ID: id, Type: t, Size: size, Ready: true, Tags: tags}, parent)
				parent.publish(0, 0)
			}
		}
	}
	seed(status.Balancer, cluster.Spec.Replicas, api.Balancer)
	seed(status.Stack, 0, api.Stack[:]...)
	if id := status.Notice.Steps[0].ID; id != "" {
		a.messages = append(a.messages, message{id: id, generation: status.Notice.Announcing})
	}
}
