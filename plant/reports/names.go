package reports

// reportedSignal is the name of the part's signal.
const reportedSignal = "reported"
