//go:build fidelity

package api

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

var seeds = flag.Uint64("seeds", 25, "how many random sequences to try on each kind")

const callsInASequence = 80

func TestRandomSequences(t *testing.T) {
	server := startServer(t)
	for _, k := range []*kind{pools, pods} {
		for seed := range *seeds {
			t.Run(fmt.Sprintf("%s/seed %d", k.name, seed), func(t *testing.T) {
				t.Parallel()
				tell := func(c *caller) {
					s := sequence{caller: c, random: rand.New(rand.NewPCG(seed, 0))}
					for len(c.outcomes) < callsInASequence && c.trouble == nil {
						s.step()
					}
				}
				compare(t, tellServer(t, server, k, tell), tellModel(t, k, tell))
			})
		}
	}
}

// sequence makes random calls on two names, from fresh copies and from stale ones. It makes
// none of the writes that the two sides are known to differ on, after which a copy would be
// stale on one side only.
type sequence struct {
	*caller
	random *rand.Rand
	// copies are those that the server has returned, oldest first.
	copies []client.Object
}

func pick[T any](s *sequence, choices ...T) T { return choices[s.random.IntN(len(choices))] }

func (s *sequence) oneIn(n int) bool { return s.random.IntN(n) == 0 }

func (s *sequence) keep(obj client.Object) {
	if !s.refused() {
		s.copies = append(s.copies, obj)
	}
}

func (s *sequence) step() {
	const recent = 6
	name := pick(s, "a", "b")
	var from client.Object
	if len(s.copies) > 0 && s.oneIn(3) {
		from = pick(s, s.copies[max(0, len(s.copies)-recent):]...)
	} else {
		from = s.get(name)
		if s.refused() || s.oneIn(12) {
			s.keep(s.create(name, s.births()...))
			return
		}
	}
	switch s.random.IntN(7) {
	case 0, 1:
		s.keep(s.update(from, s.carelessly(s.edits())...))
	case 2:
		s.keep(pick(s, s.patch, s.patch, s.patchLocked)(from, s.edits()...))
	case 3:
		s.keep(s.updateStatus(from, s.carelessly(s.statusEdits())...))
	case 4:
		s.keep(s.patchStatus(from, s.statusEdits()...))
	default:
		s.delete(from, s.deleteOptions(from)...)
	}
}

// some returns each choice with a chance of one in n.
func some[T any](s *sequence, n int, choices ...T) []T {
	return slices.DeleteFunc(choices, func(T) bool { return !s.oneIn(n) })
}

func (s *sequence) value() int { return 1 + s.random.IntN(3) }

func (s *sequence) births() []edit {
	edits := some(s, 3, finalizer("x"), finalizer("y"), label("x"), status(1), generation)
	if s.kind == pods && s.oneIn(2) {
		edits = append(edits, onANode)
	}
	return edits
}

func (s *sequence) edits() []edit {
	key := pick(s, "x", "y")
	return slices.Concat(
		some(s, 4, spec(s.value()), status(s.value()), withoutFinalizer(key)),
		some(s, 8, otherSpec(s.value()), label(key), annotation(key), finalizer(key), noFinalizers, noLabels),
		some(s, 16, controlledBy("x", "uid-of-x"), controlledBy("y", "uid-of-y"), noOwners, generation, revived),
	)
}

// statusEdits leave a custom resource's metadata alone.
func (s *sequence) statusEdits() []edit {
	if s.kind == pools {
		return some(s, 2, status(s.value()), spec(s.value()))
	}
	return append(s.edits(), some(s, 2, status(s.value()))...)
}

// carelessly may drop what ties an update to one version of one object. With no UID, its deletionTimestamp could be another object's.
func (s *sequence) carelessly(edits []edit) []edit {
	if s.oneIn(5) {
		edits = append(edits, noUID, revived)
	}
	return append(edits, some(s, 5, noVersion)...)
}

func (s *sequence) deleteOptions(from client.Object) []client.DeleteOption {
	return some(s, 3,
		pick(s, sameUID(from), sameVersion(from)),
		client.DeleteOption(pick(s, foreground, background, orphan)),
		client.DeleteOption(pick[client.GracePeriodSeconds](s, 0, 0, 600, 1200)), // too long to run out on a slow machine
	)
}
