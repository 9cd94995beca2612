package record

// HasScenario reports whether loopsim can run it again. Otherwise only the Go test that saved it can.
func (r *Recording) HasScenario() bool { return r.Trial == nil }

// HowToReplay says how to run again one that has no scenario, with any command on a line of its own.
func (r *Recording) HowToReplay() string {
	if r.Trial == nil {
		return ""
	}
	return r.Trial.Rerun()
}

// HasReplayCommand reports whether HowToReplay has a command.
func (r *Recording) HasReplayCommand() bool { return r.Trial != nil && r.Trial.Replay != "" }
