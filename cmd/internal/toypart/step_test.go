//go:build unix

package toypart

import (
	"os"
	"os/exec"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/term/ptytest"
)

func TestTheStepperShowsItsEntityAndOffersItsAction(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, "step", save(t, tripped))
	cmd.Env = append(cmd.Environ(), asCommand+"=1", "NO_COLOR=1")
	s := ptytest.Start(t, cmd)
	s.Await("frosty")
	s.Await("humming")
	s.Type("d") // to the disturbance
	s.Await("tripped")
	s.Type("i")
	s.Await("Inject")
	s.Type("\x1b[F\r") // End, and Enter: a new part's actions are listed last
	s.Await("breaker: main")
	s.Type("\x03")
	if status := s.End(); status != 0 {
		t.Errorf("exit status %d", status)
	}
}
