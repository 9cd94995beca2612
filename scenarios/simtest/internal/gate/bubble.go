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

// Bubble is a synctest bubble under watch.
type Bubble struct {
	// pulse rises for as long as the kernel gets on.
	pulse atomic.Int64
	// label is how a traceback names the bubble.
	label atomic.Pointer[string]
}

// Trouble is how a bubble failed to end.
type Trouble struct {
	// Stuck means that its clock could not move. Otherwise goroutines outlived it.
	Stuck bool
	// Goroutines are those to blame.
	Goroutines []Goroutine
}

// Run calls body in a new bubble. It gives up on one whose kernel has not moved for some
// real time, and then the body is still running. It returns nil if all went well.
func Run(patience time.Duration, body func(*Bubble)) *Trouble {
	b, left := new(Bubble), make(chan bool, 1)
	go func() {
		defer func() {
			r := recover()
			if r != nil && !strings.Contains(fmt.Sprint(r), "deadlock") {
				panic(r)
			}
			left <- r != nil
		}()
		// A T of its own lets bubbles run side by side, and outside any test.
		synctest.Test(new(testing.T), func(*testing.T) {
			b.label.Store(new(CurrentBubble()))
			// The testing package cannot bear a Goexit, such as another T's Fatal, on this goroutine.
			ended := make(chan struct{})
			go func() {
				defer close(ended)
				body(b)
			}()
			<-ended
		})
	}()

	// A process that was suspended finds one tick waiting, and not all that it missed.
	const looks = 10
	tick := time.NewTicker(patience / looks)
	defer tick.Stop()
	for last, still := int64(-1), 0; ; {
		select {
		case leaked := <-left:
			if leaked {
				return &Trouble{Goroutines: b.goroutines(true)}
			}
			return nil
		case <-tick.C:
		}
		if pulse := b.pulse.Load(); pulse != last {
			last, still = pulse, 0
		} else {
			still++
			if still >= looks {
				return &Trouble{Stuck: true, Goroutines: b.goroutines(false)}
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

// goroutines returns the bubble's that are durably blocked, or else the others.
func (b *Bubble) goroutines(durable bool) (found []Goroutine) {
	dump := make([]byte, 1<<20)
	n := runtime.Stack(dump, true)
	for ; n == len(dump); n = runtime.Stack(dump, true) {
		dump = make([]byte, 2*len(dump))
	}
	label := b.label.Load()
	for text := range strings.SplitSeq(string(dump[:n]), "\n\n") {
		if g := parse(text); label != nil && g.bubble == *label && g.durable() == durable {
			found = append(found, g)
		}
	}
	return blame(found)
}
