package analysis

// Study says how near each lane of a scenario is to oscillating.
type Study struct {
	Name, Title string
	Seed        uint64
	// Changes are the PATH=VALUE settings made over the file.
	Changes []string
	Lanes   []Finding
}

// Finding is the result of a [Study] for one lane.
type Finding struct {
	Name, Type string
	// Position is the lane's place in the scenario file, from 0.
	Position int
	// Spectrum is nil if the loop is too non-linear to have one, or if the lane has no
	// feedback loop.
	Spectrum *Spectrum
	// Margins come from the Spectrum. Without a Spectrum, Stable says whether the loop
	// settles and, if Tried is set, Delay was found by simulation.
	Margins
	Tried bool
	// Rough means that the Spectrum is only an estimate, of a loop that is not linear.
	Rough bool
	// Cycle, if set, is the oscillation that the loop sustains without any
	// disturbance.
	Cycle *Motion
	// Verdict summarizes the finding in a sentence.
	Verdict string
}
