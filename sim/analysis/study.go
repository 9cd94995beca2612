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
	// Unstabilizable means that the plant has a growing mode which no loop can reach.
	Unstabilizable bool
	// Structure is nil unless the plant is given in state space.
	Structure *Structure
	// Verdict summarizes the finding in a sentence.
	Verdict string
}

// Structure says how many of a plant's states its sensor can reveal, and its actuator can steer.
type Structure struct {
	States              int          `json:"states"`
	Observable          bool         `json:"observable"`
	Controllable        bool         `json:"controllable"`
	ObservabilityRank   int          `json:"observabilityRank"`
	ControllabilityRank int          `json:"controllabilityRank"`
	Hidden              []HiddenMode `json:"hiddenModes"`
	// KalmanGain is nil unless the lane has a Kalman filter.
	KalmanGain []float64 `json:"kalmanGain,omitempty"`
}

// HiddenMode is a mode of a plant that is hidden from its sensor or from its actuator.
type HiddenMode struct {
	// From is "sensor" or "actuator".
	From string `json:"from"`
	// Pole is the real and the imaginary part, in rad/s.
	Pole   [2]float64 `json:"pole"`
	States []string   `json:"states"`
}
