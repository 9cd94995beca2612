package processes

// actingName is the name of the part's signal, and of the status topic that lists the processes.
const actingName = "acting"
