package processes

// actingName is that of its signal, and the topic that lists the processes.
const actingName = "acting"
