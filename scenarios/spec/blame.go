package spec

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
)

// Blame merges the problems of all points into one list. A mistake in a range appears at hundreds of points, so
// each place is reported only for the first point that fails there. A bad value is reported at its --vary flag.
// Any other problem that the parameters caused names its point in the grid.
func (g *Grid) Blame(byPoint []Problems) Problems {
	if !slices.ContainsFunc(byPoint, func(ps Problems) bool { return len(ps) > 0 }) {
		return nil
	}
	plain := &decoder{file: g.file, lines: g.lines}
	plain.scenario(g.document.Clone(), g.options.Options)

	var all Problems
	reportedAt := map[string]int{}
	for point, problems := range byPoint {
		settings := g.Parameters.Settings(point)
		for _, p := range problems {
			switch i := slices.IndexFunc(settings, func(s string) bool { return p.File == "--set "+s }); {
			case i >= 0:
				p.File = "--vary " + g.options.Vary[i]
				if _, value, _ := strings.Cut(settings[i], "="); point > 0 && !strings.Contains(p.What, value) {
					p.What += ", with " + settings[i]
				}
			case !plain.reported[p] && len(settings) > 0:
				p.What += ", with " + decl.And(settings)
			}
			if first, heard := reportedAt[p.Where()]; !heard || first == point {
				reportedAt[p.Where()], all = point, append(all, p)
			}
		}
	}
	return inFileOrder(all)
}
