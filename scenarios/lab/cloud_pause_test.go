package lab_test

import (
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

// The create is sent at 10ms and lands at 110ms, and its answer is due at 210ms.
func TestAPausedControllerNeitherCallsTheCloudNorHearsFromIt(t *testing.T) {
	for _, at := range []string{"50ms", "150ms"} {
		t.Run("paused at "+at, func(t *testing.T) {
			r := run(t, inCloud("type: provisioner, once: act-first", emptyCloud,
				"{at: "+at+", pauseController: {for: 1m}}", "{at: 20s, set: {replicas: 4}}"))
			of := func(match func(*record.Event) bool) []record.Event { return events(&r.Lanes[0], match) }
			pause := of(func(e *record.Event) bool { return e.Type == record.Pause })[0]
			from, to := pause.At, pause.At+pause.Wait

			equal(t, "its dealings with the cloud while paused", times(of(func(e *record.Event) bool {
				return e.Actor == "c" && e.Kind == "Cloud" && e.At >= from && e.At < to
			})), "")
			// The cloud is not paused, and does what it had been asked to.
			created := of(func(e *record.Event) bool { return e.Actor == "cloud" && e.Verb == record.Added })
			if len(created) != 1 || created[0].At != record.FromSeconds(0.11) {
				t.Fatalf("resources were created at %s, and one should have been at 110ms", times(created))
			}
			call := r.Lanes[0].Event(created[0].Cause)
			answers := of(func(e *record.Event) bool {
				return e.Type == record.Reply && e.Kind == "Cloud" && e.Reconcile == call.Reconcile
			})
			if len(answers) != 1 || answers[0].At != to || answers[0].Error != "" {
				t.Errorf("the call was answered with %+v, and should have succeeded on waking, at %s", answers, to)
			}
			if len(of(func(e *record.Event) bool { return e.Type == record.Call && e.Kind == "Cloud" && e.At >= to })) == 0 {
				t.Error("it never called the cloud again")
			}
			equal(t, "broken", violatedInvariants(r), "") // with no token, only that answer can have named the balancer
		})
	}
}
