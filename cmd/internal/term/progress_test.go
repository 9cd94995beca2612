package term

import (
	"bytes"
	"testing"
	"time"
)

func TestProgressLine(t *testing.T) {
	for width, want := range map[int]string{
		60: "Running  25% ███░░░░░░░░░░░░  [0s:0s]",
		24: "Running  25% █░░░░░  ",
	} {
		if got := barLine(newBar(100, width), "Running", 25, width); got != want {
			t.Errorf("in %d columns: got %q, want %q", width, got, want)
		}
	}
}

func TestOnlyATerminalGetsABar(t *testing.T) {
	var b bytes.Buffer
	stop := ShowProgress(&b, "Running", 2, func() int64 { return 1 })
	time.Sleep(300 * time.Millisecond)
	stop()
	if b.Len() > 0 {
		t.Errorf("got %q", b.String())
	}
}
