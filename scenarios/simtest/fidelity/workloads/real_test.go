//go:build fidelity

package workloads

import (
	"flag"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
)

var update = flag.Bool("update", false, "write the transcripts anew, from the real cluster")

// still waits until nothing has changed for a while: a short one if all is as expected, and a long one if not.
// The Job controller gathers events for a second, so the short one is longer than that.
func still(expected string, long time.Duration) rest {
	const short = 1500 * time.Millisecond
	return func(sofar func() (string, error)) (last string, err error) {
		for changed := time.Now(); ; time.Sleep(250 * time.Millisecond) {
			told, err := sofar()
			if told != last {
				last, changed = told, time.Now()
			}
			if quiet := time.Since(changed); err != nil || quiet > long || quiet > short && strings.HasPrefix(expected, told) {
				if !strings.HasPrefix(expected, told) && !*update {
					long = short // the story has failed, so there is no more to wait for
				}
				return told, err
			}
		}
	}
}

func TestTheRealControllersDoAsRecorded(t *testing.T) {
	c := cluster.Start(t, cluster.Options{Controllers: []string{
		"deployment-controller", "replicaset-controller", "statefulset-controller", "job-controller", "ttl-after-finished-controller",
		"garbage-collector-controller", "persistentvolumeclaim-protection-controller",
	}})
	var running sync.WaitGroup
	defer running.Wait()
	for _, s := range stories { // all at once, however few the cores: they mostly wait
		running.Go(func() { t.Run(s.name, func(t *testing.T) { s.checkReal(t, c) }) })
	}
}

func (s story) checkReal(t *testing.T, c *cluster.Cluster) {
	await := still("", 12*time.Second)
	if !*update {
		await = still(s.recorded(t), cluster.Patience)
	}
	told, err := s.tell(t.Context(), client.NewNamespacedClient(c.Client, c.Namespace(t)), await)
	if err == nil && *update {
		err = os.WriteFile(s.file(), []byte(told), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	s.check(t, told)
}
