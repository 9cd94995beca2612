package record

// Observed is real measurements of a signal, to lay over the simulated one.
type Observed struct {
	Signal string `json:"signal"`
	// Source says where they came from: a file and its column.
	Source string `json:"source"`
	// Samples are in the signal's unit and in order of time, within the run.
	// They are points, and say nothing of the time between them.
	Samples []Measurement `json:"samples"`
}

// Measurement is one observed value.
type Measurement struct {
	At    Time    `json:"at"`
	Value float64 `json:"value"`
}

// Gap is how far a lane's signal is from what was observed, in its unit.
type Gap struct {
	// Mean is the mean absolute difference, and Bias is the mean of simulated minus
	// observed.
	Mean Value `json:"mean"`
	Bias Value `json:"bias"`
	// Worst is the difference with the largest magnitude, and At is its time.
	Worst Value `json:"worst"`
	At    Time  `json:"at"`
}

// ObservedOf returns the measurements of a signal, or nil.
func (r *Recording) ObservedOf(signal string) *Observed {
	for i := range r.Observed {
		if r.Observed[i].Signal == signal {
			return &r.Observed[i]
		}
	}
	return nil
}
