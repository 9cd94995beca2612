package loops

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

// provisioner is that of the default class, and the driver of every volume that is made.
const provisioner = "simtest"

// fixtures are what a cluster has from the start. Their names are none that a test is likely to give its own.
var fixtures = []*apiserver.Fixture{newNode(1), newNode(2), newNode(3), {Kind: classKind, Object: &storagev1.StorageClass{
	ObjectMeta:  metav1.ObjectMeta{Name: "simtest", Annotations: map[string]string{apiserver.DefaultClass: "true", madeBy: "cluster"}},
	Provisioner: provisioner, AllowVolumeExpansion: new(true),
	ReclaimPolicy: new(corev1.PersistentVolumeReclaimDelete), VolumeBindingMode: new(storagev1.VolumeBindingImmediate),
}}}

func newNode(n int) *apiserver.Fixture {
	name := fmt.Sprintf("simtest-%d", n)
	room := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("64"), corev1.ResourceMemory: resource.MustParse("256Gi"), corev1.ResourcePods: resource.MustParse("110")}
	return &apiserver.Fixture{Kind: nodeKind, Object: &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{madeBy: "cluster"}, Labels: map[string]string{
			corev1.LabelHostname: name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64", corev1.LabelTopologyZone: fmt.Sprintf("zone-%d", n),
		}},
		Status: corev1.NodeStatus{
			Capacity: room, Allocatable: room,
			Addresses:  []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: apiserver.NodeAddresses.For(name)}, {Type: corev1.NodeHostName, Address: name}},
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady", LastTransitionTime: apiserver.Timestamp(0)}},
		},
	}}
}
