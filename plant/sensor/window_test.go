package sensor

import (
	"testing"
	"time"
)

// A moving average turns a step into a ramp as long as its window.
func TestWindowTurnsAStepIntoARamp(t *testing.T) {
	w := window{width: 10 * time.Second, before: 1}
	w.set(20*time.Second, 3)
	for _, c := range []struct {
		at   time.Duration
		want float64
	}{{20 * time.Second, 1}, {25 * time.Second, 2}, {30 * time.Second, 3}, {time.Hour, 3}} {
		if got := w.mean(c.at); got != c.want {
			t.Errorf("at %v: got %v, want %v", c.at, got, c.want)
		}
	}
	if w.steps.Len() != 0 {
		t.Error("the window still holds a step that has left it")
	}
}
