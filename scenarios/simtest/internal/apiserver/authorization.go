package apiserver

// Request is what RBAC knows of a call.
type Request struct {
	// Verb is as a role spells it, such as "watch" or "deletecollection".
	Verb, Group, Resource, Subresource string
	// Namespace is empty for a cluster-scoped resource, and for a list or a watch of all namespaces.
	Namespace string
	// Name is empty for a create, and for a call on a collection.
	Name string
}

// Request returns the request for a verb on the kind's main resource.
func (k *Kind) Request(verb, namespace, name string) Request {
	r := Request{Verb: verb, Group: k.Resource.Group, Resource: k.Resource.Resource, Namespace: k.Key(namespace, "").Namespace, Name: name}
	if k.isNamespace() { // a Namespace counts as being in itself
		r.Namespace = name
	}
	return r
}
