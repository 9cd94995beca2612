package why

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// isAbridged reports whether the lane has no cluster's events, so that signals and
// metrics must tell its story.
func (s *story) isAbridged() bool { return s.Fleet != nil && s.Fleet.Abridged }

// whatTheFleetWaitedFor says what held many clusters out of sync with the cloud.
func (s *story) whatTheFleetWaitedFor(d drift) string {
	var causes []string
	if v := cmp.Or(s.violation(record.NoLeaks), s.violation(record.NoDuplicates)); v != nil {
		causes = append(causes, v.Detail)
	}
	if d.clusters == 0 {
		return strings.Join(causes, "; ")
	}
	if stall := s.longestStall(d); stall.To-stall.From > (d.to-d.from)/3 {
		waiting := record.Plural(int(s.run.Series(s.Lane, "queueDepth").At(stall.From)), "key")
		causes = append(causes, fmt.Sprintf("for %s no worker was free, while %s waited", stall.To-stall.From, waiting))
	} else if slowed := first(s.Events, isSlowing) != nil; slowed && !d.open && 2*s.metric("convergeTime.p99") < s.metric("convergeTime.max") {
		causes = append(causes, fmt.Sprintf("a slow call held up %s, and 99 in 100 were done in %s", s.Fleet.Slowest.Cluster, record.FromSeconds(s.metric("convergeTime.p99"))))
	} else if wait := record.FromSeconds(s.metric("queueWait.p90")); wait > (d.to-d.from)/3 {
		causes = append(causes, fmt.Sprintf("one key in ten waited %s or more for a worker", wait))
	}
	if held := s.metric("throttled"); held >= 1 {
		causes = append(causes, "its own rate limit held its API calls back")
	}
	calls, throttled := record.Number(s.metric("cloudCalls")), s.metric("cloudThrottled")
	switch failed := s.metric("cloudErrors"); {
	case throttled > 0:
		causes = append(causes, fmt.Sprintf("the cloud throttled %s of %s calls", record.Number(throttled), calls))
	case failed > 0:
		causes = append(causes, fmt.Sprintf("%s of %s calls to the cloud failed", record.Number(failed), calls))
	case s.metric("cloudCalls") == 0:
		causes = append(causes, "no pass has asked the cloud")
	}
	return strings.Join(causes, "; ")
}

func isSlowing(e *record.Event) bool { return e.Type == record.Action && e.Name == "slowCalls" }

// longestStall returns the longest time in a drift for which keys were due, and none was taken.
func (s *story) longestStall(d drift) (longest record.Stretch) {
	depth := s.run.Series(s.Lane, "queueDepth")
	from := record.Never
	for i := depth.Index(d.from); i < len(depth) && depth[i].At <= d.to; i++ {
		if i == 0 || depth[i].Value < depth[i-1].Value || depth[i-1].Value <= 1 {
			from = record.Never
		}
		if depth[i].Value <= 1 { // one key may be waiting only for its own pass to end
			continue
		}
		// It is dated from the last key to join it in its first moment.
		if from == record.Never || depth[i].At-from < record.Late {
			from = depth[i].At
		}
		to := d.to
		if i+1 < len(depth) {
			to = min(to, depth[i+1].At)
		}
		if to-from > longest.To-longest.From {
			longest = record.Stretch{From: from, To: to}
		}
	}
	return longest
}

// fleetInCloud explains such a lane.
func (s *story) fleetInCloud() []Explanation {
	d, drifted := s.worstDrift()
	cause := s.whatTheFleetWaitedFor(d)
	if !drifted && cause == "" {
		return nil
	}
	var links []Link
	for i := range s.Events {
		if e := &s.Events[i]; e.Type == record.Action || e.Type == record.Crash || e.Type == record.Breach {
			links = append(links, s.link(e, s.tell(e, true)))
		}
	}
	links = links[:min(len(links), 20)]
	question, end, example := "Why did the fleet leave resources or messages unaccounted for?", s.End, "NAME"
	if len(s.Violations) == 0 || d.open {
		question, end = fmt.Sprintf("Why was the fleet out of sync with the cloud from %s to %s?", s.run.Stamp(d.from), s.run.Stamp(d.to)), d.to
		links = append(links, Link{At: end, Text: fmt.Sprintf("At the worst, %d of %d clusters were out of sync.", d.clusters, s.Fleet.Clusters)})
		if s.Fleet.Slowest != nil {
			example = s.Fleet.Slowest.Cluster
		}
	}
	links = append(inShort(links, end, cause), Link{At: end, Text: fmt.Sprintf("With --cluster %s, the same run is told for that one alone, event by event.", example)})
	return []Explanation{{question, links}}
}
