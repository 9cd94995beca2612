//go:build fidelity

package api

import (
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/pool"
)

// kind is the one that a story writes and watches.
type kind struct {
	name string
	// valid returns an object that lacks only a name.
	valid func() client.Object
	list  func() client.ObjectList
}

var (
	pools = &kind{
		"Pool",
		func() client.Object { return &pool.Pool{Spec: pool.Spec{Replicas: 1}} },
		func() client.ObjectList { return new(pool.List) },
	}
	pods = &kind{
		"Pod",
		func() client.Object {
			return &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "app:1"}}}}
		},
		func() client.ObjectList { return new(corev1.PodList) },
	}
	claims = &kind{
		"Claim",
		func() client.Object {
			return &corev1.PersistentVolumeClaim{Spec: corev1.PersistentVolumeClaimSpec{
				AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
				Resources:   corev1.VolumeResourceRequirements{Requests: storage("10Gi")},
			}}
		},
		func() client.ObjectList { return new(corev1.PersistentVolumeClaimList) },
	}
)

func storage(size string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(size)}
}

// either returns an edit that means the same to a Pool and to a Pod.
func either(name string, n int, ofPool func(*pool.Pool), ofPod func(*corev1.Pod)) edit {
	return edit{fmt.Sprint(name, " ", n), func(obj client.Object) {
		if p, is := obj.(*pool.Pool); is {
			ofPool(p)
		} else {
			ofPod(obj.(*corev1.Pod))
		}
	}}
}

func spec(n int) edit {
	return either("spec", n, func(p *pool.Pool) { p.Spec.Replicas = n }, func(p *corev1.Pod) { p.Spec.Containers[0].Image = "app:" + strconv.Itoa(n) })
}

func otherSpec(n int) edit {
	return either("other spec", n, func(p *pool.Pool) { p.Spec.Spares = n }, func(p *corev1.Pod) { p.Spec.ActiveDeadlineSeconds = new(int64(n)) })
}

func status(n int) edit {
	return either("status", n, func(p *pool.Pool) { p.Status.Replicas = n }, func(p *corev1.Pod) { p.Status.Message = strconv.Itoa(n) })
}
