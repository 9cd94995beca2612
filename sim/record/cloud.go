package record

import "cmp"

// Cloud is the Kind of a call that goes to the cloud, whose Text words the request,
// and of a [Plant] event there, whose Verb is that of a [Change], or [Sent].
const Cloud = "Cloud"

// Provider is the actor that the cloud is.
const Provider = "cloud"

// Sent is the verb of a notification.
const Sent = "sent"

// CloudActuator is the Actuator of a [Loop] that acts on the cloud.
const CloudActuator = "call the cloud"

// OutOfSync is the signal that is 0 while the cloud is as it should be.
const OutOfSync = "outOfSync"

// The cloud's invariants.
const (
	NoLeaks      = "no-leaks"
	NoDuplicates = "no-duplicates"
)

// The reasons of events about the cloud.
const (
	FromCloud   Reason = "cloud"       // a [Read], whose Text is the answer
	Replayed    Reason = "replayed"    // the provider knew a token, and did nothing
	Forgotten   Reason = "forgotten"   // a token had expired, so the provider acted on it again
	Tripped     Reason = "tripped"     // a [Remark]: a circuit breaker opened
	Compensated Reason = "compensated" // a [Remark]: a saga turned back
)

// describeCloud words a call to the cloud, or what came of it.
func describeCloud(e *Event) string {
	request := cmp.Or(e.Text, e.Verb)
	switch {
	case e.Type == Read:
		return "asks the cloud: " + e.Text
	case e.Type == Call && e.Reason != "":
		return "asks the cloud to " + request + ", which will take " + e.Wait.String()
	case e.Type == Call:
		return "asks the cloud to " + request
	case e.Error == "":
		return "the cloud has taken its " + e.Verb
	default:
		return "its " + e.Verb + " in the cloud fails: " + describeReply(e)
	}
}
