package sim

// Outside is a set of goroutines that the kernel does not run and that have their
// own clock. They affect the simulation only through calls, which block until they
// are admitted.
type Outside interface {
	// Await runs the goroutines until all of them are blocked, and either their clock
	// has reached until or a call is waiting. It returns the time on their clock.
	Await(until Time) (now Time, called bool)
	// Admit sets a timer for each waiting call, in an order that depends only on the
	// calls. Their order of arrival comes from the Go scheduler, which the seed does
	// not control.
	Admit()
}

// RunWith is like [Kernel.Run], but keeps the kernel in step with outside
// goroutines. Their calls at an instant are admitted before the next event.
func (k *Kernel) RunWith(until Time, o Outside) error {
	k.until = -1 // so that no process sleeps ahead of their clock
	for k.halted == nil {
		now, called := o.Await(min(k.timerHeap.next(), until))
		if called {
			k.advance(now)
			o.Admit()
			continue
		}
		fired := k.step(until)
		if !fired {
			return nil
		}
	}
	return k.halted
}
