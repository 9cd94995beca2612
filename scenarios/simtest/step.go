package simtest

import (
	"cmp"
	"context"
	"reflect"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Step is something that a person does. Steps run one after another, in order of At.
type Step struct {
	At time.Duration
	// Name says what happens, in a failure's report and in a recording.
	Name string
	// Do gets a client whose calls take no time, meet no fault, and wait out an outage. Nothing
	// else happens until it returns or sleeps, and it may sleep or poll, in virtual time. The
	// context lasts until the trial ends.
	Do func(context.Context, client.Client) error
}

// Create returns a step that creates a copy of an object. If one of that name is being deleted, it waits until that is gone.
func Create(at time.Duration, obj client.Object) Step {
	return Step{at, describe(obj) + " is created", func(ctx context.Context, c client.Client) error {
		for {
			old := placed(obj)
			err := c.Create(ctx, placed(obj))
			if !apierrors.IsAlreadyExists(err) || c.Get(ctx, client.ObjectKeyFromObject(old), old) != nil || old.GetDeletionTimestamp() == nil {
				return err
			}
			time.Sleep(time.Second)
		}
	}}
}

// Edit returns a step that reads the object of this one's name, changes it, and updates it. After a conflict, as when
// it has waited for a webhook, it starts again.
func Edit[T client.Object](at time.Duration, obj T, change func(T)) Step {
	return Step{at, describe(obj) + " is edited", func(ctx context.Context, c client.Client) error {
		return retry.RetryOnConflict(wait.Backoff{Steps: 10}, func() error {
			current := placed(obj).(T)
			if err := c.Get(ctx, client.ObjectKeyFromObject(current), current); err != nil {
				return err
			}
			change(current)
			return c.Update(ctx, current)
		})
	}}
}

// Delete returns a step that deletes the object of this one's name, if there is one.
func Delete(at time.Duration, obj client.Object, opts ...client.DeleteOption) Step {
	return Step{at, describe(obj) + " is deleted", func(ctx context.Context, c client.Client) error {
		return client.IgnoreNotFound(c.Delete(ctx, placed(obj), opts...))
	}}
}

// placed returns a copy with a namespace, which a kind that has none ignores.
func placed(obj client.Object) client.Object {
	obj = obj.DeepCopyObject().(client.Object)
	obj.SetNamespace(cmp.Or(obj.GetNamespace(), metav1.NamespaceDefault))
	return obj
}

func describe(obj client.Object) string {
	return cmp.Or(obj.GetObjectKind().GroupVersionKind().Kind, reflect.TypeOf(obj).Elem().Name()) + " " + cmp.Or(obj.GetName(), obj.GetGenerateName())
}
