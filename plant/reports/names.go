package reports

// reportedSignal names its signal.
const reportedSignal = "reported"
