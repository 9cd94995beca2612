package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	checkPeriod = 5 * time.Second
	// failAfter is for how long the primary may be silent or down.
	failAfter = 15 * time.Second
	// fenceWait outlasts the lease of a primary that does not answer.
	fenceWait = lease + 5*time.Second
)

// waiting is since when the operator has seen a status, and has not heard from a primary.
type waiting struct {
	status ClusterStatus
	since  time.Time
}

// decide returns the next status.
func (r *reconciler) decide(ctx context.Context, c *Cluster) ClusterStatus {
	key, status := client.ObjectKeyFromObject(c), c.Status
	if w, known := r.waits[key]; !known || w.status != status || status.Primary != "" && isServing(ctx, c) {
		r.waits[key] = waiting{status, time.Now()}
	}
	switch waited := time.Since(r.waits[key].since); {
	case status.Primary == "":
		status.Primary = r.elect(ctx, c, waited)
	case waited < failAfter:
	case r.Fencing:
		status = ClusterStatus{Term: status.Term + 1}
	default:
		status.Primary = cmp.Or(r.elect(ctx, c, waited), status.Primary)
	}
	return status
}

func isServing(ctx context.Context, c *Cluster) bool {
	primary, err := ask(ctx, c, c.Status.Primary)
	return err == nil && primary.Running && !primary.Standby
}

// elect returns the instance with the most WAL, or "" if it is too early to tell.
func (r *reconciler) elect(ctx context.Context, c *Cluster, waited time.Duration) string {
	var voters []report
	withData := 0
	for i := range instances {
		answer, err := ask(ctx, c, c.podName(i))
		if err != nil || r.Fencing && answer.Fenced != c.Status.Term {
			continue
		}
		voters = append(voters, answer)
		if answer.HasData {
			withData++
		}
	}
	if len(voters) < instances && (withData <= instances/2 || waited < fenceWait) {
		return ""
	}
	return slices.MaxFunc(voters, func(a, b report) int {
		return cmp.Or(cmp.Compare(a.Timeline, b.Timeline), cmp.Compare(a.FlushLSN, b.FlushLSN))
	}).Pod
}

// ask gets the report of a Pod's agent. It uses Go's default transport, as it would in a real cluster.
func ask(ctx context.Context, c *Cluster, pod string) (answer report, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("http://%s:%d/status", c.host(pod), agentPort), nil)
	if err != nil {
		return answer, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer, err
	}
	defer func() { _ = response.Body.Close() }()
	err = json.NewDecoder(response.Body).Decode(&answer)
	return answer, err
}
