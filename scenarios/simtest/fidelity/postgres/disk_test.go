//go:build fidelity && linux

package postgres

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopsim/loopsim/plant/api"
)

// lonePrimary is a primary with no running standby, on a disk that it can fill. It starts with
// max_wal_size of WAL. The real disk is much smaller than the model's, so no sizes are compared.
type lonePrimary interface {
	fillWithRows()
	// fillWithWAL writes WAL that a slot retains.
	fillWithWAL()
	// timedCheckpoint reports whether it panicked. It returns once any crash recovery is over.
	timedCheckpoint() (panicked bool)
	restart()
	grow()
	try() abilities
}

// abilities are the statements that succeed.
type abilities struct{ Read, Update, Insert bool }

type diskObservation struct {
	abilities
	Panicked bool
}

type diskStep struct {
	text string
	take func(lonePrimary, *diskObservation)
}

func (s diskStep) observe(p lonePrimary) (o diskObservation) {
	s.take(p, &o)
	o.abilities = p.try()
	return o
}

var (
	fillWithRows    = diskStep{"fill the disk with rows", func(p lonePrimary, _ *diskObservation) { p.fillWithRows() }}
	fillWithWAL     = diskStep{"fill the disk with a slot's WAL", func(p lonePrimary, _ *diskObservation) { p.fillWithWAL() }}
	timedCheckpoint = diskStep{"checkpoint", func(p lonePrimary, o *diskObservation) { o.Panicked = p.timedCheckpoint() }}
	restart         = diskStep{"restart", func(p lonePrimary, _ *diskObservation) { p.restart() }}
	grow            = diskStep{"grow the disk", func(p lonePrimary, _ *diskObservation) { p.grow() }}
)

func TestAFullDisk(t *testing.T) {
	programs := install(t)
	for name, steps := range map[string][]diskStep{
		// Each real checkpoint is in a new WAL segment, and five are more than pg_wal holds.
		"by tables": slices.Concat([]diskStep{timedCheckpoint, fillWithRows}, slices.Repeat([]diskStep{timedCheckpoint}, 5), []diskStep{restart, grow, timedCheckpoint}),
		"by a slot": {fillWithWAL, restart, restart, grow, restart, timedCheckpoint},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			parameters := story{}.parameters()
			server := newRealPrimary(t, programs, parameters)
			var simulated []diskObservation
			simulate(t, parameters, func(p pair) {
				p.command(second, api.Stop)
				for _, s := range steps {
					simulated = append(simulated, s.observe(modelPrimary{p.(*modelPair)}))
				}
			})
			for i, s := range steps {
				want := s.observe(server)
				t.Logf("%s: %+v", s.text, want)
				if diff := cmp.Diff(want, simulated[i], cmp.AllowUnexported(diskObservation{})); diff != "" {
					t.Fatalf("after step %d, %s (-real +model):\n%s", i+1, s.text, diff)
				}
			}
		})
	}
}
