package loops_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func statefulSet(replicas int32) *appsv1.StatefulSet {
	data := claim("data")
	data.Namespace = ""
	return &appsv1.StatefulSet{ObjectMeta: named("db"), Spec: appsv1.StatefulSetSpec{
		Replicas: &replicas, ServiceName: "peers", Selector: selector("db"), Template: template("db"), VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*data},
	}}
}

func (c *cluster) resize(replicas int32) {
	edit(c, statefulSet(0), func(s *appsv1.StatefulSet) { s.Spec.Replicas = &replicas })
}

func (c *cluster) upgrade() {
	edit(c, statefulSet(0), func(s *appsv1.StatefulSet) { s.Spec.Template.Spec.Containers[0].Image = "v2" })
}

func (c *cluster) revisions() string {
	s := get(c, statefulSet(0)).Status
	return fmt.Sprintf("%d ready, %d current, %d updated, one revision: %t", s.ReadyReplicas, s.CurrentReplicas, s.UpdatedReplicas, s.CurrentRevision == s.UpdateRevision)
}

func then(states ...string) string { return strings.Join(states, " > ") }

func TestAStatefulSetGrowsUpdatesAndShrinksInOrder(t *testing.T) {
	play(t, func(c *cluster) {
		pods := c.follow(view.statefulSetSync)
		c.create(statefulSet(2))
		settle()
		equal(t, "growing", pods(), then("", "db-0:v1?", "db-0:v1", "db-0:v1 db-1:v1?", "db-0:v1 db-1:v1"))

		pods = c.follow(view.statefulSetSync)
		c.upgrade()
		settle()
		equal(t, "updating", pods(), then("db-0:v1 db-1:v1",
			"db-0:v1 db-1:v1!", "db-0:v1", "db-0:v1 db-1:v2?", "db-0:v1 db-1:v2",
			"db-0:v1! db-1:v2", "db-1:v2", "db-0:v2? db-1:v2", "db-0:v2 db-1:v2"))
		equal(t, "status", c.revisions(), "2 ready, 2 current, 2 updated, one revision: true")

		pods = c.follow(view.statefulSetSync)
		c.resize(0)
		settle()
		equal(t, "shrinking", pods(), then("db-0:v2 db-1:v2", "db-0:v2 db-1:v2!", "db-0:v2", "db-0:v2!", ""))
	})
}

func TestParallelPodsWaitForNoOther(t *testing.T) {
	play(t, func(c *cluster) {
		set := statefulSet(3)
		set.Spec.PodManagementPolicy, set.Spec.Ordinals = appsv1.ParallelPodManagement, &appsv1.StatefulSetOrdinals{Start: 5}
		c.create(set)
		moment()
		equal(t, "growing", c.view().statefulSetSync(), "db-5:v1? db-6:v1? db-7:v1?")
		settle()
		c.resize(1)
		moment()
		equal(t, "shrinking", c.view().statefulSetSync(), "db-5:v1 db-6:v1! db-7:v1!")
	})
}

func TestAPodOfAStatefulSetKeepsItsIdentity(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(statefulSet(2))
		settle()
		was, disk := get(c, pod("db-1")), get(c, claim("data-db-1"))
		c.remove(was)
		settle()
		is := get(c, pod("db-1"))
		equal(t, "it is another Pod", is.UID != was.UID, true)
		equal(t, "its host", is.Spec.Hostname+"."+is.Spec.Subdomain, "db-1.peers")
		equal(t, "its labels", is.Labels["statefulset.kubernetes.io/pod-name"]+" "+is.Labels["apps.kubernetes.io/pod-index"], "db-1 1")
		equal(t, "its claim", is.Spec.Volumes[0].PersistentVolumeClaim.ClaimName, "data-db-1")
		equal(t, "its volume", get(c, disk).Spec.VolumeName, disk.Spec.VolumeName)
	})
}

func TestAPartitionKeepsTheLowerPodsOldEvenIfTheyAreDeleted(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(statefulSet(3))
		settle()
		edit(c, statefulSet(0), func(s *appsv1.StatefulSet) { s.Spec.UpdateStrategy.RollingUpdate.Partition = new(int32(2)) })
		c.upgrade()
		settle()
		c.remove(pod("db-0"))
		settle()
		equal(t, "Pods", c.view().statefulSetSync(), "db-0:v1 db-1:v1 db-2:v2")
		equal(t, "status", c.revisions(), "3 ready, 2 current, 1 updated, one revision: false")

		edit(c, statefulSet(0), func(s *appsv1.StatefulSet) { s.Spec.UpdateStrategy.RollingUpdate.Partition = new(int32(0)) })
		settle()
		equal(t, "Pods", c.view().statefulSetSync(), "db-0:v2 db-1:v2 db-2:v2")
	})
}

func TestOnDeleteUpdatesOnlyWhatIsDeleted(t *testing.T) {
	play(t, func(c *cluster) {
		set := statefulSet(2)
		set.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
		c.create(set)
		settle()
		c.upgrade()
		c.remove(pod("db-0"))
		settle()
		equal(t, "Pods", c.view().statefulSetSync(), "db-0:v2 db-1:v1")
	})
}

// Kubernetes' manual calls this a forced rollback.
func TestAPodThatIsNeverReadyBlocksEvenARollbackUntilItIsDeleted(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(statefulSet(2))
		settle()
		edit(c, statefulSet(0), func(s *appsv1.StatefulSet) { spoil(&s.Spec.Template, "bad") })
		settle()
		edit(c, statefulSet(0), func(s *appsv1.StatefulSet) { s.Spec.Template = template("db") })
		settle()
		equal(t, "stuck", c.view().statefulSetSync(), "db-0:v1 db-1:bad?")
		c.remove(pod("db-1"))
		settle()
		equal(t, "freed", c.view().statefulSetSync(), "db-0:v1 db-1:v1")
	})
}

func TestClaimsAreKeptOrDeletedByPolicy(t *testing.T) {
	const both = "data-db-0 data-db-1"
	for _, tc := range []struct {
		whenScaled, whenDeleted appsv1.PersistentVolumeClaimRetentionPolicyType
		scaled, deleted         string
	}{
		{"", "", both, both},
		{"Delete", "Retain", "data-db-0", "data-db-0"},
		{"Retain", "Delete", both, ""},
		{"Delete", "Delete", "data-db-0", ""},
	} {
		t.Run(fmt.Sprintf("scaled %s, deleted %s", tc.whenScaled, tc.whenDeleted), func(t *testing.T) {
			play(t, func(c *cluster) {
				set := statefulSet(2)
				set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: tc.whenScaled, WhenDeleted: tc.whenDeleted}
				c.create(set)
				settle()
				disk := get(c, claim("data-db-1"))
				c.remove(pod("db-1"))
				settle()
				equal(t, "losing a Pod loses no claim", get(c, disk).UID, disk.UID)
				c.resize(1)
				settle()
				equal(t, "scaled", c.view().claimNames(), tc.scaled)
				c.remove(set)
				settle()
				equal(t, "deleted", c.view().claimNames(), tc.deleted)
			})
		})
	}
}

// Operators do this to change a claim template.
func TestAStatefulSetThatIsMadeAnewAdoptsItsPods(t *testing.T) {
	play(t, func(c *cluster) {
		c.create(statefulSet(2))
		settle()
		pods := c.follow(view.statefulSetSync)
		c.remove(statefulSet(0), client.PropagationPolicy(metav1.DeletePropagationOrphan))
		settle()
		larger := statefulSet(2)
		larger.Spec.VolumeClaimTemplates[0].Spec.Resources.Requests = size("2Gi")
		c.create(larger)
		settle()
		equal(t, "Pods", pods(), "db-0:v1 db-1:v1")
		equal(t, "owner", metav1.IsControlledBy(get(c, pod("db-0")), get(c, larger)), true)
		equal(t, "status", c.revisions(), "2 ready, 2 current, 2 updated, one revision: true")
	})
}
