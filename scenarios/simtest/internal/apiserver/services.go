package apiserver

import (
	"hash/fnv"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/intstr"
	forms "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/loopsim/loopsim/sim/kube"
)

const firstNodePort, nodePorts = 30000, 2768

// Hash returns a number that depends on some words alone. Addresses and the like are drawn from
// an object's name with it, so that faults which reorder the creates do not change who gets which.
func Hash(words ...string) uint32 {
	h := fnv.New32a()
	for _, word := range words {
		_, _ = h.Write(append([]byte(word), 0)) // a hash never fails
	}
	return h.Sum32()
}

func prepareService(s *Server, service, old *corev1.Service) {
	spec := &service.Spec
	defaultService(spec)
	if old != nil {
		dropUnused(spec, &old.Spec)
		keepAllocated(spec, &old.Spec)
	}
	if spec.Type != corev1.ServiceTypeExternalName {
		s.allocate(service)
	}
}

func defaultService(spec *corev1.ServiceSpec) {
	orElse(&spec.Type, corev1.ServiceTypeClusterIP)
	orElse(&spec.SessionAffinity, corev1.ServiceAffinityNone)
	if spec.SessionAffinity == corev1.ServiceAffinityNone {
		spec.SessionAffinityConfig = nil
	} else {
		config := orNew(&spec.SessionAffinityConfig, corev1.SessionAffinityConfig{})
		orNew(&orNew(&config.ClientIP, corev1.ClientIPConfig{}).TimeoutSeconds, corev1.DefaultClientIPServiceAffinitySeconds)
	}
	for i := range spec.Ports {
		port := &spec.Ports[i]
		orElse(&port.Protocol, corev1.ProtocolTCP)
		if port.TargetPort.IntVal == 0 && port.TargetPort.StrVal == "" {
			port.TargetPort = intstr.FromInt32(port.Port)
		}
	}
	if spec.Type != corev1.ServiceTypeExternalName {
		orNew(&spec.InternalTrafficPolicy, corev1.ServiceInternalTrafficPolicyCluster)
	}
	if external(spec) {
		orElse(&spec.ExternalTrafficPolicy, corev1.ServiceExternalTrafficPolicyCluster)
	}
	if spec.Type == corev1.ServiceTypeLoadBalancer {
		orNew(&spec.AllocateLoadBalancerNodePorts, true)
	}
}

func onNodes(spec *corev1.ServiceSpec) bool {
	return spec.Type == corev1.ServiceTypeNodePort || spec.Type == corev1.ServiceTypeLoadBalancer
}

func external(spec *corev1.ServiceSpec) bool { return onNodes(spec) || len(spec.ExternalIPs) > 0 }

func healthChecked(spec *corev1.ServiceSpec) bool {
	return spec.Type == corev1.ServiceTypeLoadBalancer && spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
}

// dropUnused takes away what the server gave a Service for a type that it no longer has.
func dropUnused(spec, old *corev1.ServiceSpec) {
	if spec.Type == corev1.ServiceTypeExternalName {
		spec.ClusterIP, spec.ClusterIPs, spec.IPFamilies, spec.IPFamilyPolicy, spec.InternalTrafficPolicy = "", nil, nil, nil, nil
	}
	for i := 0; onNodes(old) && !onNodes(spec) && i < len(spec.Ports); i++ {
		spec.Ports[i].NodePort = 0
	}
	if external(old) && !external(spec) {
		spec.ExternalTrafficPolicy = ""
	}
	if !healthChecked(spec) {
		spec.HealthCheckNodePort = 0
	}
	if spec.Type != corev1.ServiceTypeLoadBalancer {
		spec.AllocateLoadBalancerNodePorts = nil
	}
}

// keepAllocated fills in what an update leaves out, so that writing the same spec again changes nothing.
func keepAllocated(spec, old *corev1.ServiceSpec) {
	if spec.Type != corev1.ServiceTypeExternalName {
		orElse(&spec.ClusterIP, old.ClusterIP)
		orElse(&spec.IPFamilyPolicy, old.IPFamilyPolicy)
	}
	if healthChecked(spec) {
		orElse(&spec.HealthCheckNodePort, old.HealthCheckNodePort)
	}
	for _, was := range old.Ports {
		at := slices.IndexFunc(spec.Ports, func(p corev1.ServicePort) bool { return p.Name == was.Name })
		if at >= 0 && onNodes(spec) && !slices.ContainsFunc(spec.Ports, func(p corev1.ServicePort) bool { return p.NodePort == was.NodePort }) {
			orElse(&spec.Ports[at].NodePort, was.NodePort)
		}
	}
}

// allocate gives a Service the address and the node ports that it lacks.
func (s *Server) allocate(service *corev1.Service) {
	spec, draw := &service.Spec, Hash(service.Namespace, service.Name)
	if len(spec.ClusterIPs) > 0 {
		orElse(&spec.ClusterIP, spec.ClusterIPs[0])
	}
	for n := draw; spec.ClusterIP == ""; n++ {
		if address := serviceAddresses.at(n); !s.hasAddress(service, address) {
			spec.ClusterIP = address
		}
	}
	spec.ClusterIPs = []string{spec.ClusterIP}
	families := []corev1.IPFamily{corev1.IPv4Protocol}
	if spec.ClusterIP == corev1.ClusterIPNone && len(spec.Selector) == 0 { // its endpoints are its author's, of any family
		if *orNew(&spec.IPFamilyPolicy, corev1.IPFamilyPolicyRequireDualStack) != corev1.IPFamilyPolicySingleStack {
			families = append(families, corev1.IPv6Protocol)
		}
	}
	orNew(&spec.IPFamilyPolicy, corev1.IPFamilyPolicySingleStack)
	if len(spec.IPFamilies) == 0 {
		spec.IPFamilies = families
	}
	give := func(port *int32) {
		for n := uint32(0); *port == 0 && n < nodePorts; n++ {
			if free := int32(firstNodePort + (draw+n)%nodePorts); !usesNodePort(spec, free) && !s.hasNodePort(service, free) {
				*port = free
			}
		}
	}
	for i := 0; onNodes(spec) && ptr.Deref(spec.AllocateLoadBalancerNodePorts, true) && i < len(spec.Ports); i++ {
		give(&spec.Ports[i].NodePort)
	}
	if healthChecked(spec) {
		give(&spec.HealthCheckNodePort)
	}
}

func usesNodePort(spec *corev1.ServiceSpec, port int32) bool {
	return spec.HealthCheckNodePort == port || slices.ContainsFunc(spec.Ports, func(p corev1.ServicePort) bool { return p.NodePort == port })
}

func (s *Server) hasAddress(but *corev1.Service, address string) bool {
	return s.anyService(but, func(other *corev1.ServiceSpec) bool { return other.ClusterIP == address })
}

func (s *Server) hasNodePort(but *corev1.Service, port int32) bool {
	return s.anyService(but, func(other *corev1.ServiceSpec) bool { return usesNodePort(other, port) })
}

// anyService reports whether any Service other than the given one matches.
func (s *Server) anyService(but *corev1.Service, is func(*corev1.ServiceSpec) bool) bool {
	return slices.ContainsFunc(s.Append(nil, &s.BuiltIn(but).Kind, kube.Selector{}), func(o *kube.Object) bool {
		return (o.Name != but.Name || o.Namespace != but.Namespace) && is(&Spec[*corev1.Service](o).Spec)
	})
}

func validateService(s *Server, service, old *corev1.Service) error {
	spec, errs := &service.Spec, s.checkPorts(service)
	headless, path := spec.ClusterIP == corev1.ClusterIPNone, specPath.Child("clusterIPs").Index(0)
	switch {
	case spec.ClusterIP == "":
	case old != nil && old.Spec.ClusterIP != "" && old.Spec.ClusterIP != spec.ClusterIP:
		errs = append(errs, field.Invalid(path, spec.ClusterIP, "may not change once set"))
	case headless && onNodes(spec):
		errs = append(errs, field.Invalid(path, spec.ClusterIP, "a Service of type "+string(spec.Type)+" needs an address"))
	case !headless && (old == nil || old.Spec.ClusterIP == "") && s.hasAddress(service, spec.ClusterIP):
		errs = append(errs, field.Invalid(specPath.Child("clusterIPs"), spec.ClusterIP, "is already allocated"))
	}
	errs = slices.Concat(errs, metavalidation.ValidateLabels(spec.Selector, selectorPath),
		oneOf(specPath.Child("type"), spec.Type, corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer, corev1.ServiceTypeExternalName))
	if spec.Type == corev1.ServiceTypeExternalName {
		errs = append(errs, required(specPath.Child("externalName"), len(spec.ExternalName))...)
	}
	if len(spec.Ports) == 0 && !headless && spec.Type != corev1.ServiceTypeExternalName {
		errs = append(errs, field.Required(specPath.Child("ports"), ""))
	}
	return Invalid(errs...)
}

func (s *Server) checkPorts(service *corev1.Service) (errs field.ErrorList) {
	var names []string
	for i, port := range service.Spec.Ports {
		path := specPath.Child("ports").Index(i)
		if port.Name != "" || len(service.Spec.Ports) > 1 {
			errs = append(errs, checkMember(port.Name, &names, path)...)
		}
		errs = append(errs, malformed(path.Child("port"), port.Port, forms.IsValidPortNum(int(port.Port)))...)
		errs = slices.Concat(errs, checkProtocol(path, port.Protocol), checkPortOrName(path.Child("targetPort"), port.TargetPort))
		if slices.ContainsFunc(service.Spec.Ports[:i], func(other corev1.ServicePort) bool { return other.Port == port.Port && other.Protocol == port.Protocol }) {
			errs = append(errs, field.Duplicate(path, port.Port))
		}
		path = path.Child("nodePort")
		switch {
		case port.NodePort == 0:
		case !onNodes(&service.Spec):
			errs = append(errs, field.Forbidden(path, "is only for a Service of type NodePort or LoadBalancer"))
		case s.hasNodePort(service, port.NodePort):
			errs = append(errs, field.Invalid(path, port.NodePort, "is already allocated"))
		default:
			errs = append(errs, malformed(path, port.NodePort, forms.IsInRange(int(port.NodePort), firstNodePort, firstNodePort+nodePorts-1))...)
		}
	}
	return errs
}

func defaultNetworkPolicy(policy *networkingv1.NetworkPolicy) {
	spec := &policy.Spec
	defaultPorts := func(ports []networkingv1.NetworkPolicyPort) {
		for i := range ports {
			orNew(&ports[i].Protocol, corev1.ProtocolTCP)
		}
	}
	for _, rule := range spec.Ingress {
		defaultPorts(rule.Ports)
	}
	for _, rule := range spec.Egress {
		defaultPorts(rule.Ports)
	}
	if len(spec.PolicyTypes) == 0 {
		spec.PolicyTypes = []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}
		if len(spec.Egress) > 0 {
			spec.PolicyTypes = append(spec.PolicyTypes, networkingv1.PolicyTypeEgress)
		}
	}
}
