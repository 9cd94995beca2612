package podnet

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// Directory finds Pods by name and address. It reads the true objects.
type Directory struct {
	server         *apiserver.Server
	pods, services *kube.Kind
}

// NewDirectory returns the directory of a server's Pods and Services.
func NewDirectory(s *apiserver.Server) Directory {
	return Directory{s, &s.BuiltIn(new(corev1.Pod)).Kind, &s.BuiltIn(new(corev1.Service)).Kind}
}

// Watch calls a function for each change to a Pod or a Service.
func (d Directory) Watch(changed func(kube.Event)) {
	d.server.Watch(d.pods, changed)
	d.server.Watch(d.services, changed)
}

// ClusterAddress matches an address that the cluster gives.
var ClusterAddress = regexp.MustCompile(apiserver.AddressPattern)

// PodIP returns a Pod's address, or "" if it has none.
func PodIP(pod *kube.Object) string {
	status := &apiserver.Status[*corev1.Pod](pod).Status
	if status.Phase != corev1.PodRunning {
		return ""
	}
	return status.PodIP
}

func serviceSpec(service *kube.Object) *corev1.ServiceSpec {
	return &apiserver.Spec[*corev1.Service](service).Spec
}

// Service returns a Service, or nil.
func (d Directory) Service(key kube.Key) *kube.Object { return d.server.Get(d.services, key) }

// Endpoints returns the Pods to which a Service sends new connections, oldest first. The Service may be nil.
func (d Directory) Endpoints(service *kube.Object) []*kube.Object {
	if service == nil || len(serviceSpec(service).Selector) == 0 {
		return nil
	}
	spec := serviceSpec(service)
	return slices.DeleteFunc(d.server.Append(nil, d.pods, kube.Selector{}), func(pod *kube.Object) bool {
		ready := apiserver.PodReady(pod) && !pod.Terminating()
		return pod.Namespace != service.Namespace || !HasLabels(pod, spec.Selector) || PodIP(pod) == "" || !ready && !spec.PublishNotReadyAddresses
	})
}

// HasLabels reports whether an object has all of some labels.
func HasLabels(o *kube.Object, labels map[string]string) bool {
	for key, value := range labels {
		if has, found := o.Labels[key]; !found || has != value {
			return false
		}
	}
	return true
}

// Lookup returns the addresses of a DNS name, as a Pod in a namespace would get them. With no namespace, a
// Service's bare name may be in any.
func (d Directory) Lookup(name, namespace string) (addresses []string) {
	if _, err := netip.ParseAddr(name); err == nil {
		return []string{name}
	}
	name = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), "."), ".cluster.local")
	if pod, isPods := strings.CutSuffix(name, ".pod"); isPods {
		dashed, _, _ := strings.Cut(pod, ".")
		if ip := strings.ReplaceAll(dashed, "-", "."); ClusterAddress.MatchString(ip) {
			return []string{ip}
		}
	}
	name = strings.TrimSuffix(name, ".svc")
	for _, service := range d.server.Append(nil, d.services, kube.Selector{}) {
		names := []string{service.Name + "." + service.Namespace}
		if namespace == "" || namespace == service.Namespace {
			names = append(names, service.Name)
		}
		for _, own := range names {
			if addresses := d.lookupIn(service, own, name); addresses != nil {
				return addresses
			}
		}
	}
	return nil
}

// lookupIn returns the addresses of a name, if that is a Service's own name or the name of a Pod under it.
func (d Directory) lookupIn(service *kube.Object, own, name string) (addresses []string) {
	hostname, underIt := strings.CutSuffix(name, "."+own)
	if name != own && !underIt {
		return nil
	}
	if ip := serviceSpec(service).ClusterIP; name == own && ip != corev1.ClusterIPNone && ip != "" {
		return []string{ip}
	}
	for _, pod := range d.Endpoints(service) {
		if spec := &apiserver.Spec[*corev1.Pod](pod).Spec; name == own || spec.Hostname == hostname && spec.Subdomain == service.Name {
			addresses = append(addresses, PodIP(pod))
		}
	}
	return addresses
}

// behind returns the Pods that an address leads to, and the Service if the address is one's.
func (d Directory) behind(ip string) (pods []*kube.Object, service *kube.Object) {
	for _, pod := range d.server.Append(nil, d.pods, kube.Selector{}) {
		if PodIP(pod) == ip {
			return []*kube.Object{pod}, nil
		}
	}
	for _, service := range d.server.Append(nil, d.services, kube.Selector{}) {
		if serviceSpec(service).ClusterIP == ip {
			return d.Endpoints(service), service
		}
	}
	return nil, nil
}

// PodAt returns the oldest Pod that a name or an address leads to, or nil.
func (d Directory) PodAt(host, namespace string) *kube.Object {
	for _, ip := range d.Lookup(host, namespace) {
		if pods, _ := d.behind(ip); len(pods) > 0 {
			return pods[0]
		}
	}
	return nil
}

// targetPort returns the port of a Pod to which a Service sends one of its own, or 0.
func targetPort(service, pod *kube.Object, port int) int {
	for _, p := range serviceSpec(service).Ports {
		if int(p.Port) != port {
			continue
		}
		if p.TargetPort.Type == intstr.Int {
			return p.TargetPort.IntValue()
		}
		for _, c := range apiserver.Spec[*corev1.Pod](pod).Spec.Containers {
			if i := slices.IndexFunc(c.Ports, func(named corev1.ContainerPort) bool { return named.Name == p.TargetPort.StrVal }); i >= 0 {
				return int(c.Ports[i].ContainerPort)
			}
		}
	}
	return 0
}
