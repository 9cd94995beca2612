package hpa

import (
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// restraints describe what can keep the autoscaler from the count that its metric calls for.
var restraints = map[record.Reason]*record.Hold{
	record.Tolerated:  {Code: "tolerance", Text: "found the error within its tolerance", Option: manager.Own(record.Option{Path: "tolerance", Try: "0"})},
	record.Unmeasured: {Code: "unmeasured", Text: "did not scale, because some Pods were unready or had no metric yet", Option: manager.Own(record.Option{Path: "warmUp", Try: "0s"})},
	record.Stabilized: {Code: "stabilization", Text: "was held by its stabilization window", Option: manager.Own(record.Option{Path: "window", Try: "0s"})},
	record.Throttled:  {Code: "rate-policy", Text: "was limited by its rate policy"},
}

var (
	switchedOff = record.Hold{Code: "switched-off", Text: "did nothing, because a count of 0 turns an autoscaler off"}
	atMaximum   = record.Hold{Code: "max-replicas", Text: "was at its maxReplicas"}
	atMinimum   = record.Hold{Code: "min-replicas", Text: "was at its minReplicas"}
)

// hold returns the reason why a decision stops short of what the metric asks for, or nil.
func (d *decision) hold() *record.Hold {
	switch {
	case d.current == 0:
		return &switchedOff
	case d.onTarget && d.restraint == record.Tolerated:
		return nil
	case d.restraint != record.Saturated:
		return restraints[d.restraint]
	case d.capped && d.replicas <= d.recommended:
		return &atMaximum
	case !d.capped && d.replicas >= d.recommended:
		return &atMinimum
	default: // the bound only trimmed what the window had asked for
		return restraints[record.Stabilized]
	}
}
