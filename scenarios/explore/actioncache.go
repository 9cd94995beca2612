package explore

import (
	"sync"

	"github.com/loopsim/loopsim/scenarios/spec"
)

// ActionCache turns faults into timeline entries, and parses each FaultSpec only once. It is safe for concurrent
// use.
type ActionCache struct {
	Read func(action string, options []spec.Option) (*spec.ParsedAction, error)

	read sync.Map // of *spec.ParsedAction, by FaultSpec
}

// Timed returns a fault as the timeline has it.
func (d *ActionCache) Timed(f *Fault) spec.Timed {
	deed, known := d.read.Load(f.FaultSpec)
	if !known {
		fresh, err := d.Read(f.Class.Action(), f.Options())
		if err != nil {
			panic(err) // the search draws only what the plant can take
		}
		deed, _ = d.read.LoadOrStore(f.FaultSpec, fresh)
	}
	return spec.Timed{ParsedAction: deed.(*spec.ParsedAction), At: f.At, When: f.After}
}
