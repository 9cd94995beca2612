package explore

import (
	"sync"

	"github.com/loopsim/loopsim/scenarios/spec"
)

// Deeds turns faults into a timeline's entries, and reads each blow only once. It is safe for concurrent use.
type Deeds struct {
	Read func(action string, options []spec.Option) (*spec.Deed, error)

	mu   sync.RWMutex
	read map[Blow]*spec.Deed
}

// Timed returns a fault as the timeline has it.
func (d *Deeds) Timed(f *Fault) spec.Timed {
	d.mu.RLock()
	deed := d.read[f.Blow]
	d.mu.RUnlock()
	if deed == nil {
		var err error
		if deed, err = d.Read(f.Class.Action(), f.Options()); err != nil {
			panic(err) // the search draws only what the plant can take
		}
		d.mu.Lock()
		if d.read == nil {
			d.read = map[Blow]*spec.Deed{}
		}
		d.read[f.Blow] = deed
		d.mu.Unlock()
	}
	return spec.Timed{Deed: deed, At: f.At, When: f.After}
}
