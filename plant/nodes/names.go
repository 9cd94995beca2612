package nodes

import "github.com/loopsim/loopsim/sim/record"

// These are the reasons of the nodes' events.
const (
	reasonDied      record.Reason = "died"      // a program died in a Pod, or a node did with all its Pods
	reasonRestarted record.Reason = "restarted" // a kubelet restarted a program
	reasonUp        record.Reason = "up"        // a program began to serve
	reasonProbed    record.Reason = "probed"    // a probe began to pass
	reasonRevived   record.Reason = "revived"   // a dead node came back
	reasonUnpulled  record.Reason = "unpulled"  // a Pod's image cannot be pulled
)

// TrialPrefix begins the names of the nodes of a simtest trial.
const TrialPrefix = "simtest-"
