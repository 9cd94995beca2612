package nodes

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// pulled reports whether the container's image is to be had. If it is not, the Pod
// waits for another: the kubelet's retries would change nothing, and are left out.
func (c *Container) pulled() bool {
	if !api.BadImage(c.image) {
		return true
	}
	c.tell(record.Event{Actor: api.Kubelet, Reason: reasonUnpulled, Text: "cannot pull image " + c.image})
	c.halt(waiting, false)
	c.ran = false
	c.report(false, api.ImagePullBackOff)
	return false
}

// Recount asks again which cluster a Pod counts for.
func (p *Pool) Recount(pod *kube.Meta) {
	if c := p.containers[pod.UID]; c != nil {
		c.changeHands(p.census.ClusterOf(pod))
	}
}

// replace restarts the container in place, as its Pod has been given another image.
func (c *Container) replace(image string) {
	if c.image = image; !c.node.silent() && c.state != stopping {
		c.halt(waiting, true)
		c.timer.After(0)
	}
}
