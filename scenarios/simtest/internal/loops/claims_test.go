package loops_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (v view) disks() string {
	return each(v.claims(), func(c *corev1.PersistentVolumeClaim) string {
		return fmt.Sprintf("%s:%s=%s", c.Name, c.Status.Phase, c.Status.Capacity.Storage()) +
			each(c.Status.Conditions, func(c *corev1.PersistentVolumeClaimCondition) string { return "," + string(c.Type) })
	})
}

func (v view) phases() string {
	return each(v.volumes(), func(v *corev1.PersistentVolume) string {
		return fmt.Sprintf("%s=%s", v.Status.Phase, v.Spec.Capacity.Storage())
	})
}

func claimOf(name, class string) *corev1.PersistentVolumeClaim {
	c := claim(name)
	c.Spec.StorageClassName = &class
	return c
}

func class(name string) *storagev1.StorageClass {
	return &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: name}, Provisioner: "example.com/disks"}
}

func volume(name, amount string) *corev1.PersistentVolume {
	return &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PersistentVolumeSpec{
		Capacity: size(amount), AccessModes: claim("").Spec.AccessModes, PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/" + name}},
	}}
}

func TestAClaimBindsGrowsAndTakesItsVolumeWithIt(t *testing.T) {
	play(t, func(c *cluster) {
		disks := c.follow(view.disks)
		c.create(claim("data"))
		settle()
		edit(c, claim("data"), func(c *corev1.PersistentVolumeClaim) { c.Spec.Resources.Requests = size("5Gi") })
		settle()
		equal(t, "the claim", disks(), then("", "data:Pending=0", "data:Bound=1Gi", "data:Bound=1Gi,Resizing", "data:Bound=5Gi"))
		equal(t, "the volume", c.view().phases(), "Bound=5Gi")
		c.remove(claim("data"))
		settle()
		equal(t, "what is left", c.view().disks()+c.view().phases(), "")
	})
}

func TestAClassDecidesWhenToBindWhetherToGrowAndWhatToKeep(t *testing.T) {
	play(t, func(c *cluster) {
		local := class("local")
		local.VolumeBindingMode, local.ReclaimPolicy = new(storagev1.VolumeBindingWaitForFirstConsumer), new(corev1.PersistentVolumeReclaimRetain)
		c.create(local, claimOf("data", "local"))
		settle()
		equal(t, "with no consumer", c.view().disks(), "data:Pending=0")
		c.create(mounting("db", "data"))
		settle()
		equal(t, "with one", c.view().disks()+" "+c.view().statefulSetSync(), "data:Bound=1Gi db:v1")

		larger := get(c, claim("data"))
		larger.Spec.Resources.Requests = size("2Gi")
		equal(t, "growth is forbidden", apierrors.IsForbidden(c.Update(c.ctx, larger)), true)

		c.remove(pod("db"))
		c.remove(claim("data"))
		settle()
		equal(t, "the volume", c.view().phases(), "Released=1Gi")
	})
}

func TestAClaimOfNoClassWaitsForAVolumeThatIsLargeEnough(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(claimOf("data", ""), volume("tiny", "500Mi"))
		settle()
		equal(t, "waiting", c.view().disks(), "data:Pending=0")
		c.create(volume("huge", "100Gi"), volume("snug", "2Gi"))
		settle()
		equal(t, "it has the smallest that will do", c.view().disks(), "data:Bound=2Gi")
		equal(t, "volumes", c.view().phases(), "Available=100Gi Available=500Mi Bound=2Gi")
	})
}

func TestAPodWaitsForItsClaimAndThenProtectsIt(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(mounting("db", "data"))
		settle()
		equal(t, "without it", condition(get(c, pod("db")), corev1.PodScheduled), "False Unschedulable")
		c.create(claim("data"))
		settle()
		equal(t, "with it", c.view().statefulSetSync(), "db:v1")
		c.remove(claim("data"))
		settle()
		equal(t, "a claim in use stays", c.has(claim("data")), true)
		c.remove(pod("db"))
		settle()
		equal(t, "it outlives the Pod", c.has(claim("data")), false)
	})
}
