package record

// Terminated is the reason of a [Crash] event in which the process exited because it was told to.
const Terminated Reason = "terminated"

// ExitNoun names a [Crash] event that has a reason.
func ExitNoun(why Reason) string {
	if why == Terminated {
		return "shutdown"
	}
	return "crash"
}

// ExitVerb is like ExitNoun, as a verb in the past tense.
func ExitVerb(why Reason) string {
	if why == Terminated {
		return "shut down"
	}
	return "crashed"
}
