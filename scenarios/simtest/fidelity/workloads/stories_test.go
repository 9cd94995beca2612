package workloads

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type story struct {
	name  string
	beats []beat
}

// beat is something that is done to a cluster at rest.
type beat struct {
	note string
	do   action
}

var selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "a"}}

func template(policy corev1.RestartPolicy) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: selector.MatchLabels}, Spec: corev1.PodSpec{
		Containers: []corev1.Container{{Name: "main", Image: "v1"}}, RestartPolicy: policy, SchedulingGates: []corev1.PodSchedulingGate{{Name: "example.com/never"}},
	}}
}

func image(name string) string {
	return `{"spec": {"template": {"spec": {"containers": [{"name": "main", "image": "` + name + `"}]}}}}`
}

var (
	web = &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(4)), Selector: selector, Template: template(corev1.RestartPolicyAlways),
	}}
	db = &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "db"}, Spec: appsv1.StatefulSetSpec{
		Replicas: new(int32(2)), ServiceName: "peers", Selector: selector, Template: template(corev1.RestartPolicyAlways),
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, StorageClassName: new(""),
			Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
		}}},
	}}
)

func job(change func(*batchv1.JobSpec)) *batchv1.Job {
	j := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: "backup"}, Spec: batchv1.JobSpec{Template: template(corev1.RestartPolicyNever)}}
	change(&j.Spec)
	return j
}

var backup = job(func(*batchv1.JobSpec) {})

var stories = []story{
	{"deployment", []beat{
		{"a Deployment of four is created", create(web)},
		{"its Pods become ready", ready},
		{"it gets a new image", patch(web, image("v2"))},
		{"the first new Pods become ready", ready},
		{"the rest do", ready},
		{"it gets an image that is never ready", patch(web, image("bad"))},
		{"it is rolled back", patch(web, image("v2"))},
		{"the missing Pod becomes ready", ready},
		{"it is scaled up", patch(web, `{"spec": {"replicas": 6}}`)},
		{"it is scaled down, before the new Pods are ready", patch(web, `{"spec": {"replicas": 2}}`)},
		{"it is to keep one old set", patch(web, `{"spec": {"revisionHistoryLimit": 1}}`)},
		{"it is paused", patch(web, `{"spec": {"paused": true}}`)},
		{"it gets a new image while it is paused", patch(web, image("v3"))},
		{"it is resumed, to be recreated", patch(web, `{"spec": {"paused": false, "strategy": {"type": "Recreate", "rollingUpdate": null}}}`)},
		{"its Pods become ready", ready},
		{"it is deleted", remove(web)},
	}},
	{"statefulset", []beat{
		{"a StatefulSet of two is created", create(db)},
		{"the first Pod becomes ready", ready},
		{"the second does", ready},
		{"it gets a partition", patch(db, `{"spec": {"updateStrategy": {"rollingUpdate": {"partition": 1}}}}`)},
		{"it gets a new image", patch(db, image("v2"))},
		{"the new Pod becomes ready", ready},
		{"the Pod below the partition fails", end("db-0", corev1.PodFailed)},
		{"its successor becomes ready", ready},
		{"the partition is lifted", patch(db, `{"spec": {"updateStrategy": {"rollingUpdate": {"partition": 0}}}}`)},
		{"the last Pod becomes ready", ready},
		{"it is rolled back, on deletion only", all(patch(db, `{"spec": {"updateStrategy": {"type": "OnDelete", "rollingUpdate": null}}}`), patch(db, image("v1")))},
		{"its claims are to be deleted", patch(db, `{"spec": {"persistentVolumeClaimRetentionPolicy": {"whenScaled": "Delete", "whenDeleted": "Delete"}}}`)},
		{"it is scaled down, and a finalizer holds the Pod", all(patch(member("db-1"), hold), patch(db, `{"spec": {"replicas": 1}}`))},
		{"the Pod is let go", patch(member("db-1"), letGo)},
		{"it is deleted, and its dependents are orphaned", remove(db, client.PropagationPolicy(metav1.DeletePropagationOrphan))},
		{"it is created as it was at first", create(db)},
		{"it is deleted", remove(db)},
	}},
	{"job", []beat{
		{"a Job of three, two at a time, is created", create(job(func(s *batchv1.JobSpec) {
			s.Completions, s.Parallelism, s.CompletionMode = new(int32(3)), new(int32(2)), new(batchv1.IndexedCompletion)
		}))},
		{"its Pods become ready", ready},
		{"the second succeeds", end("backup-1", corev1.PodSucceeded)},
		{"it is suspended", patch(backup, `{"spec": {"suspend": true}}`)},
		{"it is resumed", patch(backup, `{"spec": {"suspend": false}}`)},
		{"the first succeeds", end("backup-0", corev1.PodSucceeded)},
		{"the third succeeds", end("backup-2", corev1.PodSucceeded)},
		{"it is to live no longer", patch(backup, `{"spec": {"ttlSecondsAfterFinished": 0}}`)},
	}},
	{"failing-job", []beat{
		{"a Job that may fail once is created", create(job(func(s *batchv1.JobSpec) { s.BackoffLimit = new(int32(1)) }))},
		{"its Pod fails, and the backoff passes", all(end("", corev1.PodFailed), wait(10*time.Second))},
		{"the next fails", end("", corev1.PodFailed)},
		{"it is deleted, with no policy", remove(backup)},
	}},
	{"late-job", []beat{
		{"a Job is created, whose Pod has a finalizer", create(job(func(s *batchv1.JobSpec) { s.Template.Finalizers = []string{finalizer} }))},
		{"it gets a deadline that has passed", patch(backup, `{"spec": {"activeDeadlineSeconds": 1}}`)},
		{"its Pod stops", end("", corev1.PodFailed)},
	}},
}
