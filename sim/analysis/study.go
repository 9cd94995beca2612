package analysis

// Study is how near each lane of a scenario is to oscillating.
type Study struct {
	Name, Title string
	Seed        uint64
	// Changes are the PATH=VALUE settings made over the file.
	Changes []string
	Lanes   []Finding
}

// Finding is what a [Study] has on one lane.
type Finding struct {
	Name, Type string
	// Position is the lane's place in the scenario file, from 0.
	Position int
	// Spectrum is nil if the loop is too non-linear for one, or is no loop at all.
	Spectrum *Spectrum
	// Margins are the Spectrum's. Without one, Stable says whether the loop comes
	// to rest, and Delay is found by trial if Tried.
	Margins
	Tried bool
	// Rough means that the Spectrum is only an estimate, of a loop that is not linear.
	Rough bool
	// Cycle, if set, is the motion that the loop keeps up when it is left alone.
	Cycle *Motion
	// Verdict says it in a sentence.
	Verdict string
}
