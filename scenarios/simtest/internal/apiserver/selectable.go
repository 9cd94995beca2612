package apiserver

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/loopsim/loopsim/sim/kube"
)

// StoredFields returns a field selector as it applies to the stored objects. It refuses a field that the server
// cannot select by.
func (k *Kind) StoredFields(selector fields.Selector) (fields.Selector, error) {
	if selector.Empty() {
		return selector, nil
	}
	empty := k.New()
	if k.isEventsAPI() {
		empty = new(corev1.Event)
	}
	known := selectable(&kube.Object{Body: &body{kind: k, spec: section{object: empty}}})
	return selector.Transform(func(name, value string) (string, string, error) {
		stored := name
		if k.isEventsAPI() {
			stored = coreEventField(name)
		}
		if !known.Has(stored) {
			return "", "", Refuse(ErrBadRequest, "field label not supported: "+name)
		}
		return stored, value, nil
	})
}

// MatchesFields reports whether an object of the kind matches a field selector.
func (k *Kind) MatchesFields(selector fields.Selector, u *unstructured.Unstructured) bool {
	if selector.Empty() {
		return true
	}
	obj, err := k.Decode(u)
	whole := section{object: obj, fields: u.Object}
	return err == nil && selector.Matches(selectable(&kube.Object{Meta: kube.Meta{Key: k.Key(u.GetNamespace(), u.GetName())}, Body: &body{kind: k, spec: whole, status: whole}}))
}

// selectable returns the fields that the server can select an object by.
func selectable(o *kube.Object) fields.Set {
	b, set := o.Body.(*body), fields.Set{"metadata.name": o.Name, "metadata.namespace": o.Namespace}
	for _, name := range b.kind.selectableFields {
		set[name] = ""
		if value, _, _ := unstructured.NestedFieldNoCopy(b.fields(), strings.Split(name, ".")...); value != nil {
			set[name] = fmt.Sprint(value)
		}
	}
	switch obj := b.spec.object.(type) {
	case *corev1.Pod:
		spec, status := &obj.Spec, &Status[*corev1.Pod](o).Status
		set["spec.nodeName"], set["spec.restartPolicy"], set["spec.schedulerName"] = spec.NodeName, string(spec.RestartPolicy), spec.SchedulerName
		set["spec.serviceAccountName"], set["spec.hostNetwork"] = spec.ServiceAccountName, strconv.FormatBool(spec.HostNetwork)
		set["status.phase"], set["status.podIP"], set["status.nominatedNodeName"] = string(status.Phase), status.PodIP, status.NominatedNodeName
	case *corev1.Event:
		about := &obj.InvolvedObject
		set["involvedObject.apiVersion"], set["involvedObject.kind"], set["involvedObject.uid"] = about.APIVersion, about.Kind, string(about.UID)
		set["involvedObject.namespace"], set["involvedObject.name"] = about.Namespace, about.Name
		set["involvedObject.resourceVersion"], set["involvedObject.fieldPath"] = about.ResourceVersion, about.FieldPath
		set["reason"], set["type"] = obj.Reason, obj.Type
		set["reportingComponent"], set["source"] = obj.ReportingController, cmp.Or(obj.Source.Component, obj.ReportingController)
	case *corev1.Secret:
		set["type"] = string(obj.Type)
	case *corev1.Service:
		set["spec.type"], set["spec.clusterIP"] = string(obj.Spec.Type), obj.Spec.ClusterIP
	case *corev1.Node:
		set["spec.unschedulable"] = strconv.FormatBool(obj.Spec.Unschedulable)
	case *corev1.Namespace:
		set["status.phase"] = string(Status[*corev1.Namespace](o).Status.Phase)
	case *corev1.ReplicationController:
		set["status.replicas"] = fmt.Sprint(Status[*corev1.ReplicationController](o).Status.Replicas)
	case *batchv1.Job:
		set["status.successful"] = fmt.Sprint(Status[*batchv1.Job](o).Status.Succeeded)
	case *certificatesv1.CertificateSigningRequest:
		set["spec.signerName"] = obj.Spec.SignerName
	}
	return set
}
