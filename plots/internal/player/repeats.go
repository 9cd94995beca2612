package player

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// How many of a run of alike moments are worth a step. Movements get more, because their numbers are what they show.
const (
	maxAlike          = 3
	maxAlikeMovements = 6
)

// withoutRepeats thins each run of moments that differ only in their numbers, and says in the last how many there were.
// A run ends where the timeline does something that it has not done before. Major moments are all kept.
func withoutRepeats(l *laneData, moments []diagnosis.Moment) (kept []diagnosis.Moment) {
	var phases []record.Time
	for _, f := range l.Firings {
		if f.Count > 0 {
			phases = append(phases, f.First)
		}
	}
	phases = sortedSet(phases)

	type likeness struct {
		phase   int
		pattern string
	}
	var runs [][]diagnosis.Moment
	indexes := map[likeness]int{}
	for _, m := range moments {
		phase, begins := slices.BinarySearch(phases, m.At)
		if m.Weight >= diagnosis.Major || begins && m.Weight >= diagnosis.Disturbance {
			kept = append(kept, m)
			continue
		}
		if begins {
			phase++
		}
		key := likeness{phase, withoutNumbers(m.Text)}
		i, known := indexes[key]
		if !known {
			i = len(runs)
			indexes[key], runs = i, append(runs, nil)
		}
		runs[i] = append(runs[i], m)
	}
	for _, run := range runs {
		kept = append(kept, thin(l.run, run)...)
	}
	return kept
}

func thin(r *record.Recording, run []diagnosis.Moment) []diagnosis.Moment {
	slices.SortStableFunc(run, func(a, b diagnosis.Moment) int { return cmp.Compare(a.At, b.At) })
	first, last := run[0], run[len(run)-1]
	switch {
	case first.Weight == diagnosis.Movement:
		return append(choose(run[:len(run)-1], maxAlikeMovements-1, func(diagnosis.Moment) int { return 0 }), last)
	case len(run) <= maxAlike:
		return run
	default:
		last.Text += fmt.Sprintf(" It is the last of %d like it since %s.", len(run), r.Stamp(first.At))
		return []diagnosis.Moment{first, run[1], last}
	}
}

// withoutNumbers returns a text without the words that contain a digit: counts, times, versions and generated names.
func withoutNumbers(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	for word := range strings.SplitSeq(text, " ") {
		if !strings.ContainsFunc(word, func(c rune) bool { return '0' <= c && c <= '9' }) {
			b.WriteString(word)
		}
	}
	return b.String()
}
