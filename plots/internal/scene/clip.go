package scene

// Clip returns the parts of a path that are within the box.
func (b Box) Clip(path []Point) (parts [][]Point) {
	joined := false
	for i := 1; i < len(path); i++ {
		from, to := path[i-1], path[i]
		enters, leaves := 0.0, 1.0
		for _, side := range [][4]float64{{from.X, to.X, b.Left, b.Right}, {from.Y, to.Y, b.Top, b.Bottom}} {
			if run := side[1] - side[0]; run != 0 {
				near, far := (side[2]-side[0])/run, (side[3]-side[0])/run
				enters, leaves = max(enters, min(near, far)), min(leaves, max(near, far))
			} else if side[0] < side[2] || side[0] > side[3] {
				leaves = -1
			}
		}
		if enters > leaves {
			joined = false
			continue
		}
		along := func(share float64) Point { return Pt(from.X+share*(to.X-from.X), from.Y+share*(to.Y-from.Y)) }
		if !joined || enters > 0 {
			parts = append(parts, []Point{along(enters)})
		}
		parts[len(parts)-1], joined = append(parts[len(parts)-1], along(leaves)), leaves == 1
	}
	return parts
}
