package explore

import (
	"sync"

	"github.com/loopsim/loopsim/scenarios/spec"
)

// Deeds turns faults into a timeline's entries, and reads each blow only once. It is safe for concurrent use.
type Deeds struct {
	Read func(action string, options []spec.Option) (*spec.Deed, error)

	read sync.Map // of *spec.Deed, by Blow
}

// Timed returns a fault as the timeline has it.
func (d *Deeds) Timed(f *Fault) spec.Timed {
	deed, known := d.read.Load(f.Blow)
	if !known {
		fresh, err := d.Read(f.Class.Action(), f.Options())
		if err != nil {
			panic(err) // the search draws only what the plant can take
		}
		deed, _ = d.read.LoadOrStore(f.Blow, fresh)
	}
	return spec.Timed{Deed: deed.(*spec.Deed), At: f.At, When: f.After}
}
