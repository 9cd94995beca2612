package lessontest

import (
	_ "embed" // for the recording
	"testing"

	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

// SavedTrial is the recording of a real reconciler that creates a Pod twice, through a stalled
// watch. A test of simtest keeps it current.
//
//go:embed trial.json
var SavedTrial []byte

// Trial opens it.
func Trial(t testing.TB) *record.Recording {
	t.Helper()
	r, err := upgrade.Decode(SavedTrial)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
