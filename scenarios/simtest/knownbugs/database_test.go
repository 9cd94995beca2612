package knownbugs

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	builtin "k8s.io/client-go/kubernetes/scheme"
)

// Database is the custom resource of every reconciler here. Each uses only a few of its fields.
type Database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   DatabaseSpec   `json:"spec"`
	Status DatabaseStatus `json:"status,omitzero"`
}

type DatabaseSpec struct {
	Replicas  int32  `json:"replicas"`
	StorageGi int64  `json:"storageGi"`
	Proxy     bool   `json:"proxy,omitempty"`
	Config    string `json:"config,omitempty"`
	// Source names a Database to replicate from, and TLSSecret a Secret that the user provides.
	Source    string `json:"source,omitempty"`
	TLSSecret string `json:"tlsSecret,omitempty"`
}

type DatabaseStatus struct {
	Phase string `json:"phase,omitempty"`
	// Leaving names the Pod that a scale-down is removing.
	Leaving    string             `json:"leaving,omitempty"`
	Proxy      *ProxyStatus       `json:"proxy,omitempty"`
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

type ProxyStatus struct {
	Service string `json:"service,omitempty"`
}

type DatabaseList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Database `json:"items"`
}

func (db *Database) DeepCopy() *Database {
	copied := *db
	db.DeepCopyInto(&copied.ObjectMeta)
	copied.Status.Conditions = slices.Clone(db.Status.Conditions)
	if db.Status.Proxy != nil {
		copied.Status.Proxy = new(*db.Status.Proxy)
	}
	return &copied
}

func (db *Database) DeepCopyObject() runtime.Object { return db.DeepCopy() }

func (l *DatabaseList) DeepCopyObject() runtime.Object {
	copied := &DatabaseList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy()}
	for i := range l.Items {
		copied.Items = append(copied.Items, *l.Items[i].DeepCopy())
	}
	return copied
}

var (
	version = schema.GroupVersion{Group: "example.com", Version: "v1"}
	scheme  = func() *runtime.Scheme {
		s := runtime.NewScheme()
		utilruntime.Must(builtin.AddToScheme(s))
		s.AddKnownTypes(version, new(Database), new(DatabaseList))
		metav1.AddToGroupVersion(s, version)
		return s
	}()
)

// databaseLabel has the name of the Database that an object belongs to.
const databaseLabel = "example.com/database"

func (db *Database) labels() map[string]string { return map[string]string{databaseLabel: db.Name} }

// unowned returns the metadata of an object that the garbage collector leaves alone.
func (db *Database) unowned(suffix string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: db.Namespace, Name: db.Name + suffix, Labels: db.labels()}
}

func (db *Database) owned(suffix string) metav1.ObjectMeta {
	m := db.unowned(suffix)
	m.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(db, version.WithKind("Database"))}
	return m
}

func (db *Database) podName(ordinal int32) string { return fmt.Sprintf("%s-%d", db.Name, ordinal) }

func (db *Database) storage() corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceStorage: *resource.NewQuantity(db.Spec.StorageGi<<30, resource.BinarySI)}
}

func podSpec() corev1.PodSpec {
	return corev1.PodSpec{TerminationGracePeriodSeconds: new(int64(2)), Containers: []corev1.Container{{Name: "main", Image: "postgres:18"}}}
}

// statefulSet has a claim for each Pod, unless the Database asks for no storage.
func (db *Database) statefulSet() *appsv1.StatefulSet {
	set := &appsv1.StatefulSet{ObjectMeta: db.owned(""), Spec: appsv1.StatefulSetSpec{
		Replicas: new(db.Spec.Replicas), PodManagementPolicy: appsv1.ParallelPodManagement,
		Selector: &metav1.LabelSelector{MatchLabels: db.labels()},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: db.labels()}, Spec: podSpec()},
	}}
	if db.Spec.StorageGi > 0 {
		set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: db.storage()},
		}}}
	}
	return set
}

// claimOf identifies the claim of one of the StatefulSet's Pods.
func (db *Database) claimOf(pod string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: db.Namespace, Name: "data-" + pod}}
}

func (db *Database) service(suffix string) *corev1.Service {
	return &corev1.Service{ObjectMeta: db.owned(suffix), Spec: corev1.ServiceSpec{Selector: db.labels(), Ports: []corev1.ServicePort{{Port: 5432}}}}
}

func (db *Database) secret(suffix, key string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: db.owned(suffix), Data: map[string][]byte{"key": []byte(key)}}
}

func (db *Database) configMap(config string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: db.owned("-config"), Data: map[string]string{"config": config}}
}
