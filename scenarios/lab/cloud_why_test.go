package lab_test

import (
	"testing"

	"github.com/loopsim/loopsim/sim/record/why"
)

func TestWhyTellsWhatACrashOrARefusalDidInTheCloud(t *testing.T) {
	const (
		atFirst = "{when: {verb: write, kind: Cloud}, crashController: {for: 5s}}"
		atThird = "{when: {verb: create, kind: Cloud, nth: 3}, crashController: {for: 5s}}"
		blip    = "{when: {verb: create, kind: Cloud}, failCalls: {verb: create, kind: Cloud, error: ServiceUnavailable}}"
		refusal = "{when: {verb: create, kind: Cloud, nth: 3}, failCalls: {verb: create, kind: Cloud, error: Invalid}}"
	)
	for _, c := range []struct{ controller, entry, summary, told string }{
		{"type: saga, once: act-first, checkpoints: false", atThird, "having created network-1, subnet-1 and server-1 and recorded none of them", "network-2 is created"},
		{"type: saga, once: act-first", atThird, "between creating server-1 and recording that", "server-2 is created"},
		{"type: saga", blip + ", " + atThird, "answered with server-1; before that, its create failed", "The cloud knew the token"},
		{"type: saga", refusal, "step 4, the endpoint, failed", "Why did it turn back at 35.1s?"},
		{"type: notifier", atFirst, "its repeated call was answered with message-1", "The cloud knew the token"},
	} {
		r := run(t, inCloud(c.controller, emptyCloud, c.entry))
		says(t, "with "+c.controller+", the summary", r.Lanes[0].Summary, c.summary)
		says(t, "with "+c.controller+", the explanation", why.Lane(r, &r.Lanes[0]), c.told)
	}
}
