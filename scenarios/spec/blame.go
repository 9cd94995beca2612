package spec

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
)

// Blame makes one list of the problems of each point, in order. A mistake in a
// range is at hundreds of points, so each place is heard from only at the first
// that finds fault with it. A value is blamed on its --vary, and a problem
// elsewhere that the parameters brought about says where in the grid it is.
func (g *Grid) Blame(byPoint []Problems) Problems {
	if !slices.ContainsFunc(byPoint, func(ps Problems) bool { return len(ps) > 0 }) {
		return nil
	}
	plain := &decoder{file: g.file, lines: g.lines}
	plain.scenario(g.document.Clone(), g.options.Options)

	var all Problems
	heardAt := map[string]int{}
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
			if first, heard := heardAt[p.Where()]; !heard || first == point {
				heardAt[p.Where()], all = point, append(all, p)
			}
		}
	}
	return inFileOrder(all)
}
