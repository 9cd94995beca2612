package loops

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// balancers gives an address to each Service of type LoadBalancer. It ignores a Service that names a
// loadBalancerClass, which belongs to another controller.
type balancers struct{ loop }

func balanced(service *kube.Object) bool {
	spec := &apiserver.Spec[*corev1.Service](service).Spec
	return spec.Type == corev1.ServiceTypeLoadBalancer && spec.LoadBalancerClass == nil
}

func (b *balancers) changed(e kube.Event) {
	if edited(e, serviceKind) && (balanced(e.Object) || e.Old != nil && balanced(e.Old)) {
		b.wake(e.Object)
	}
}

func (b *balancers) sync(o *kube.Object) {
	service := b.Object(o).(*corev1.Service)
	switch ingress := &service.Status.LoadBalancer.Ingress; {
	case !balanced(o):
		*ingress = nil
	case len(*ingress) == 0 && b.elapsed(o, "provision", cloudTime):
		*ingress = []corev1.LoadBalancerIngress{{IP: cmp.Or(service.Spec.LoadBalancerIP, apiserver.BalancerAddresses.For(o.Namespace, o.Name)), IPMode: new(corev1.LoadBalancerIPModeVIP)}}
	}
	b.write(service, kube.Status)
}
