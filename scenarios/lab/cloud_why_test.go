package lab_test

import (
	"testing"

	"github.com/loopsim/loopsim/sim/diagnosis"
)

func TestWhyTellsWhatACrashOrARefusalDidInTheCloud(t *testing.T) {
	const (
		atFirst = "{when: {verb: write, kind: Cloud}, crashController: {for: 5s}}"
		atThird = "{when: {verb: create, kind: Cloud, nth: 3}, crashController: {for: 5s}}"
		blip    = "{when: {verb: create, kind: Cloud}, failCalls: {verb: create, kind: Cloud, error: ServiceUnavailable}}"
		refusal = "{when: {verb: create, kind: Cloud, nth: 3}, failCalls: {verb: create, kind: Cloud, error: Invalid}}"
	)
	for _, c := range []struct{ controller, entry, summary, told string }{
		{"type: saga, once: act-first, checkpoints: false", atThird, "leaked 3 resources; it crashed at 22.3s", "network-2: is created"},
		{"type: saga, once: act-first", atThird, "for server-1 had succeeded but before it had recorded the result", "server-2: is created"},
		{"type: saga", blip + ", " + atThird, "it was down after a crash at 23.2s", "the cloud recognized the token"},
		{"type: saga", refusal, "step 4, the endpoint, failed", "create call to the cloud failed: Invalid"},
		{"type: notifier", atFirst, "message-1 is not created again, because the cloud recognized the token", "the cloud recognized the token"},
	} {
		r := run(t, inCloud(c.controller, emptyCloud, c.entry))
		checkText(t, "with "+c.controller+", the summary", r.Lanes[0].Summary, c.summary)
		checkText(t, "with "+c.controller+", the explanation", diagnosis.Of(r, &r.Lanes[0]).Explain(), c.told)
	}
}
