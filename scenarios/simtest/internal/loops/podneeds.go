package loops

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// need is a ConfigMap or a Secret that a Pod names, with any keys that it names in it.
type need struct {
	kind     gvk
	name     string
	optional *bool
	keys     []corev1.KeyToPath
}

// Configs returns the ConfigMaps and Secrets that a Pod names, and that exist.
func Configs(s *apiserver.Server, pod *kube.Object) (configs []*kube.Object) {
	for _, n := range append(mounted(podSpec(pod)), variables(podSpec(pod))...) {
		if o := (storeClient{Server: s}).get(n.kind, pod.Namespace, n.name); o != nil && !slices.Contains(configs, o) {
			configs = append(configs, o)
		}
	}
	return configs
}

// missingConfig returns the state of a Pod's containers if a ConfigMap or Secret keeps them from starting, or else nil.
func (c storeClient) missingConfig(pod *kube.Object) *corev1.ContainerStateWaiting {
	if what := c.firstMissing(pod.Namespace, mounted(podSpec(pod))); what != "" {
		return &corev1.ContainerStateWaiting{Reason: "ContainerCreating", Message: what}
	}
	if what := c.firstMissing(pod.Namespace, variables(podSpec(pod))); what != "" {
		return &corev1.ContainerStateWaiting{Reason: "CreateContainerConfigError", Message: what}
	}
	return nil
}

func (c storeClient) firstMissing(namespace string, needs []need) string {
	for _, n := range needs {
		if n.optional != nil && *n.optional {
			continue
		}
		o := c.get(n.kind, namespace, n.name)
		if o == nil {
			return fmt.Sprintf("%s %q not found", n.kind.Kind, n.name)
		}
		for _, item := range n.keys {
			if !hasKey(o, item.Key) {
				return fmt.Sprintf("%s %q has no key %q", n.kind.Kind, n.name, item.Key)
			}
		}
	}
	return ""
}

func hasKey(o *kube.Object, key string) bool {
	if o.Kind.Name == secretKind.Kind {
		_, has := apiserver.Spec[*corev1.Secret](o).Data[key]
		return has
	}
	c := apiserver.Spec[*corev1.ConfigMap](o)
	_, text := c.Data[key]
	_, binary := c.BinaryData[key]
	return text || binary
}

func mounted(spec *corev1.PodSpec) (needs []need) {
	for _, v := range spec.Volumes {
		switch {
		case v.ConfigMap != nil:
			needs = append(needs, need{configMapKind, v.ConfigMap.Name, v.ConfigMap.Optional, v.ConfigMap.Items})
		case v.Secret != nil:
			needs = append(needs, need{secretKind, v.Secret.SecretName, v.Secret.Optional, v.Secret.Items})
		case v.Projected != nil:
			for _, from := range v.Projected.Sources {
				if c := from.ConfigMap; c != nil && c.Name != "kube-root-ca.crt" { // which a real cluster puts in every Namespace
					needs = append(needs, need{configMapKind, c.Name, c.Optional, c.Items})
				} else if s := from.Secret; s != nil {
					needs = append(needs, need{secretKind, s.Name, s.Optional, s.Items})
				}
			}
		}
	}
	return needs
}

func variables(spec *corev1.PodSpec) (needs []need) {
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, from := range container.EnvFrom {
			if c := from.ConfigMapRef; c != nil {
				needs = append(needs, need{configMapKind, c.Name, c.Optional, nil})
			} else if s := from.SecretRef; s != nil {
				needs = append(needs, need{secretKind, s.Name, s.Optional, nil})
			}
		}
		for _, env := range container.Env {
			if env.ValueFrom == nil {
				continue
			}
			if c := env.ValueFrom.ConfigMapKeyRef; c != nil {
				needs = append(needs, need{configMapKind, c.Name, c.Optional, []corev1.KeyToPath{{Key: c.Key}}})
			} else if s := env.ValueFrom.SecretKeyRef; s != nil {
				needs = append(needs, need{secretKind, s.Name, s.Optional, []corev1.KeyToPath{{Key: s.Key}}})
			}
		}
	}
	return needs
}
