package gate

import (
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// Bubble is a synctest bubble with a watchdog.
type Bubble struct {
	// progress rises each time that the kernel takes a step.
	progress atomic.Int64
	// label is how a traceback names the bubble.
	label atomic.Pointer[string]
}

// Failure describes a bubble that did not end cleanly.
type Failure struct {
	// Stuck means that its clock could not move. Otherwise goroutines outlived it.
	Stuck bool
	// Goroutines are the ones that are stuck, or that outlived the bubble.
	Goroutines []Goroutine
}

// Run calls body in a new bubble, and returns nil if that ends cleanly. If the kernel makes no progress for the
// given real time, Run returns while the body is still running.
func Run(patience time.Duration, body func(*Bubble)) *Failure {
	b, exited := new(Bubble), make(chan bool, 1)
	go func() {
		defer func() {
			r := recover()
			if r != nil && !strings.Contains(fmt.Sprint(r), "deadlock") {
				panic(r)
			}
			exited <- r != nil
		}()
		// A T of its own lets bubbles run side by side, and outside any test.
		synctest.Test(new(testing.T), func(*testing.T) {
			b.label.Store(new(CurrentBubble()))
			// The body gets its own goroutine, since a Goexit on this one, such as another T's Fatal, would crash the testing
			// package.
			ended := make(chan struct{})
			go func() {
				defer close(ended)
				body(b)
			}()
			<-ended
		})
	}()

	// A process that was suspended finds one tick waiting, and not all that it missed.
	const checks = 10
	tick := time.NewTicker(patience / checks)
	defer tick.Stop()
	for last, idleChecks := int64(-1), 0; ; {
		select {
		case leaked := <-exited:
			if leaked {
				return &Failure{Goroutines: b.goroutines(true)}
			}
			return nil
		case <-tick.C:
		}
		if progress := b.progress.Load(); progress != last {
			last, idleChecks = progress, 0
		} else {
			idleChecks++
			if idleChecks >= checks {
				return &Failure{Stuck: true, Goroutines: b.goroutines(false)}
			}
		}
	}
}

// CurrentBubble returns the label of the calling goroutine's bubble, or "" if it is in none.
func CurrentBubble() string {
	var header [160]byte
	first, _, _ := strings.Cut(string(header[:runtime.Stack(header[:], false)]), "\n")
	return parse(first).bubble
}

// goroutines returns the bubble's goroutines that are durably blocked or, if durable is false, those that are not.
func (b *Bubble) goroutines(durable bool) (found []Goroutine) {
	label := b.label.Load()
	for _, g := range AllGoroutines() {
		if label != nil && g.bubble == *label && g.durable() == durable {
			found = append(found, g)
		}
	}
	return withUserCode(found)
}
