//go:build fidelity

package cluster

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// PollPeriod is how often to check whether a real server has done what it should.
const PollPeriod = 50 * time.Millisecond

// AwaitAdmission returns once admission knows of an object that was just created. The plugins read
// PriorityClasses and StorageClasses from informers, and until those catch up they refuse a valid
// request or leave out a default. For any other kind it returns at once.
func (c *Cluster) AwaitAdmission(ctx context.Context, created client.Object) error {
	gvk, err := c.Client.GroupVersionKindFor(created)
	switch {
	case err != nil:
		return err
	case gvk.Kind == "PriorityClass":
		return c.awaitPriorityClass(ctx, created.GetName())
	case gvk.Kind == "StorageClass":
		return c.awaitStorageClasses(ctx)
	default:
		return nil
	}
}

func (c *Cluster) awaitPriorityClass(ctx context.Context, name string) error {
	return untilAllowed(ctx, func() error {
		return c.Client.Create(ctx, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "admission-probe"},
			Spec:       corev1.PodSpec{PriorityClassName: name, Containers: []corev1.Container{{Name: "probe", Image: "probe:1"}}},
		}, client.DryRunAll)
	})
}

// awaitStorageClasses creates one more class, and waits until a claim of it may grow. The
// plugins share one informer, which keeps the order of writes, so it then has every earlier class.
func (c *Cluster) awaitStorageClasses(ctx context.Context) error {
	class := &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{GenerateName: "admission-probe-"}, Provisioner: "example.com/none", AllowVolumeExpansion: new(true)}
	if err := c.Client.Create(ctx, class); err != nil {
		return err
	}
	claim := &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: class.Name},
		Spec: corev1.PersistentVolumeClaimSpec{
			StorageClassName: &class.Name, AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
		},
	}
	if err := c.Client.Create(ctx, claim); err != nil {
		return err
	}
	if err := c.Client.Status().Patch(ctx, claim, client.RawPatch(types.MergePatchType, []byte(`{"status": {"phase": "Bound"}}`))); err != nil {
		return err
	}
	grow := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"resources": {"requests": {"storage": "2Gi"}}}}`))
	return untilAllowed(ctx, func() error { return c.Client.Patch(ctx, claim, grow, client.DryRunAll) })
}

// untilAllowed repeats a dry run for as long as it is Forbidden.
func untilAllowed(ctx context.Context, dryRun func() error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, PollPeriod, Patience, true, func(context.Context) (bool, error) {
		last = dryRun()
		return !apierrors.IsForbidden(last), nil
	})
	if err != nil {
		return fmt.Errorf("waiting for admission: %w: %w", err, last)
	}
	return last
}
