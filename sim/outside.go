package sim

// Outside is goroutines that the kernel does not run, and that keep a clock of their
// own. They touch the world only through calls, which wait until they are admitted.
type Outside interface {
	// Await lets them run until all are blocked, and their clock has reached an instant or
	// one of them has a call waiting. It returns what their clock reads then.
	Await(until Time) (now Time, called bool)
	// Admit sets a timer for each call that waits, in an order that depends on the calls
	// alone. The order in which they came is the Go scheduler's, and no seed decides that.
	Admit()
}

// RunWith is like [Kernel.Run], in step with some goroutines outside. Whatever they do
// at an instant is admitted before the next event.
func (k *Kernel) RunWith(until Time, o Outside) error {
	k.until = -1 // so that no process sleeps ahead of their clock
	for k.halted == nil {
		if now, called := o.Await(min(k.agenda.next(), until)); called {
			k.advance(now)
			o.Admit()
		} else if !k.step(until) {
			return nil
		}
	}
	return k.halted
}
