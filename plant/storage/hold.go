package storage

import (
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Hold returns what a claim's volume is waiting for, or the zero value.
func (s *System) Hold(claim kube.Key) record.Hold {
	v := s.volumes[claim]
	if v == nil {
		return record.Hold{}
	}
	name := claim.Name
	for _, l := range v.loops {
		if l.backoff > 0 && l.needed() {
			return record.Hold{Code: "volume-retry", Holder: name, Trouble: true, Cause: v.cause, Text: "the " + l.noun() + " of " + name + " kept failing, and backed off"}
		}
	}
	for _, l := range v.loops {
		if op := string(l.op); l.busy {
			return record.Hold{Code: "volume-" + op, Holder: name, Routine: true, Text: "the " + l.noun() + " of " + name + " was in progress"}
		}
	}
	switch {
	case v.request > v.device && v.device > 0 && v.NextResize() > s.kernel.Now():
		return record.Hold{Code: "resize-cooldown", Holder: name, Text: "the provider did not allow another resize of " + name + " yet", Option: record.Option{Path: "plant.storage.cooldown", Try: "0s"}}
	case v.node != "" && v.firstUser() != nil && !v.neededOnNode():
		return record.Hold{Code: "volume-detach", Holder: name, Trouble: true, Text: name + " was still attached to " + v.node}
	default:
		return record.Hold{}
	}
}

func (l *loop) noun() string {
	if l.op == ResizeFilesystem {
		return "filesystem resize"
	}
	return string(l.op)
}
