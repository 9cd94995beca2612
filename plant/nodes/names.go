package nodes

import "github.com/loopsim/loopsim/sim/record"

// What its events in the plant are.
const (
	reasonDied      record.Reason = "died"      // Postgres died in a Pod, or a node did with all its Pods
	reasonRestarted record.Reason = "restarted" // a kubelet restarted Postgres
	reasonUp        record.Reason = "up"        // Postgres began to serve
	reasonRevived   record.Reason = "revived"   // a dead node came back
	reasonUnpulled  record.Reason = "unpulled"  // a Pod's image cannot be pulled
)
