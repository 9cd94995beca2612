package apiserver

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

// Delete removes an object, or marks it as terminating.
func (s *Server) Delete(by Author, k *Kind, key kube.Key, o *metav1.DeleteOptions) (*kube.Object, error) {
	return s.delete(by, s.Storage(k), key, o, false)
}

// DeleteCollection deletes the selected objects, and returns the last of them, or nil.
func (s *Server) DeleteCollection(by Author, k *Kind, picked Selection, o *metav1.DeleteOptions) (last *kube.Object, err error) {
	k = s.Storage(k)
	if err := cmp.Or(s.Use(k), Invalid(metavalidation.ValidateDeleteOptions(o)...)); err != nil {
		return nil, err
	}
	for _, each := range picked.From(s.Index(&k.Kind)) {
		last, err = s.Delete(by, k, each.Key, o)
		if kube.IgnoreNotFound(err) != nil {
			return nil, err
		}
	}
	return last, nil
}

// DeletesCollections reports whether the kind has the verb deletecollection.
func (k *Kind) DeletesCollections() bool { return !k.isNamespace() }

func (s *Server) delete(by Author, k *Kind, key kube.Key, o *metav1.DeleteOptions, evict bool) (*kube.Object, error) {
	if err := cmp.Or(s.Use(k), Invalid(metavalidation.ValidateDeleteOptions(o)...), k.checkPermanent(key.Name)); err != nil {
		return nil, err
	}
	current := s.Get(&k.Kind, key)
	if current == nil {
		return nil, kube.ErrNotFound
	}
	if err := checkPreconditions(o.Preconditions, current); err != nil {
		return nil, err
	}
	options := kube.DeleteOptions{DryRun: by.DryRun, Evict: evict}
	if seconds := o.GracePeriodSeconds; seconds != nil && k.Node != nil { // only a Pod heeds it
		options.Now, options.Grace = *seconds == 0, time.Duration(max(*seconds, 1))*time.Second
	}
	if o.PropagationPolicy != nil {
		options.Propagation = kube.Propagation(strings.ToLower(string(*o.PropagationPolicy)))
	} else if k.BuiltIn && k.Name == "Job" && !current.HasFinalizer(metav1.FinalizerDeleteDependents) { // its Pods are orphaned unless it is told otherwise
		options.Propagation = kube.Orphan
	}
	if o.Preconditions != nil && o.Preconditions.ResourceVersion != nil {
		options.ResourceVersion = current.ResourceVersion
	}
	last, err := s.DeleteWith(by.Name, &k.Kind, key, options)
	if errors.Is(err, kube.ErrConflict) && !errors.As(err, new(*statusRefusalError)) {
		return nil, Refuse(kube.ErrConflict, "a precondition on the resourceVersion fails if the policy removes the last finalizer")
	}
	return last, err
}

func checkPreconditions(p *metav1.Preconditions, current *kube.Object) error {
	if p == nil {
		return nil
	}
	if has := uidText(current.UID); p.UID != nil && *p.UID != has {
		return preconditionFailed("UID", *p.UID, has)
	}
	if has := versionText(current); p.ResourceVersion != nil && *p.ResourceVersion != has {
		return preconditionFailed("ResourceVersion", *p.ResourceVersion, has)
	}
	return nil
}

func preconditionFailed[T ~string](what string, wanted, has T) error {
	return Refuse(kube.ErrConflict, fmt.Sprintf("Precondition failed: %s in precondition: %s, %[1]s in object meta: %[3]s", what, wanted, has))
}

// checkDeletion refuses an update that starts a deletion, changes its grace period, or adds a finalizer during one.
func checkDeletion(obj client.Object, current *kube.Object, part kube.Part) error {
	var errs field.ErrorList
	if when := obj.GetDeletionTimestamp(); when != nil && !current.Terminating() && part != kube.Status {
		errs = append(errs, field.Invalid(field.NewPath("metadata", "deletionTimestamp"), when, validation.FieldImmutableErrorMsg))
	}
	if current.Terminating() {
		errs = validation.ValidateNoNewFinalizers(obj.GetFinalizers(), current.Finalizers, field.NewPath("metadata", "finalizers"))
	}
	if grace := obj.GetDeletionGracePeriodSeconds(); grace != nil && (!current.Terminating() || *grace != int64(current.Deletion.Grace.Seconds())) {
		errs = append(errs, field.Invalid(field.NewPath("metadata", "deletionGracePeriodSeconds"), *grace, validation.FieldImmutableErrorMsg))
	}
	return Invalid(errs...)
}
