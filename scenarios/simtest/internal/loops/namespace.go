package loops

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/sim/kube"
)

// namespaces deletes the contents of a terminating Namespace, and removes the Namespace once it is empty.
type namespaces struct{ loop }

func (n *namespaces) changed(e kube.Event) {
	if edited(e, namespaceKind) && e.Object.Terminating() {
		n.wake(e.Object)
	}
}

func (n *namespaces) sync(o *kube.Object) {
	namespace := n.Object(o).(*corev1.Namespace)
	namespace.Status.Phase = corev1.NamespaceTerminating
	n.write(namespace, kube.Status)
	empty := true
	for _, k := range n.Used() {
		for _, content := range n.Append(nil, &k.Kind, kube.Selector{Namespace: o.Name}) {
			n.remove(content)
			empty = empty && n.current(content) == nil
		}
	}
	if !empty {
		n.park(o)
		return
	}
	n.removeWith(o, kube.DeleteOptions{Now: true})
}
