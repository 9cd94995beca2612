package exercises

const (
	podsHint     = "leave out makesPods, database and autoscales"
	databaseHint = "keep database = True, and leave out makesPods and autoscales"
	balancerHint = `keep cloud = ["balancer"] and finalizers = [FINALIZER], and leave out database`
)

// course lists the exercises from easiest to hardest.
var course = []Exercise{
	{
		Name: "close-the-loop", Title: "Close the control loop", Lesson: "open-loop", declarationHint: podsHint,
		Scenarios:   []string{"deleted-pod", "up-and-down", "two-clusters"},
		FaultSearch: FaultSearch{Scenario: "up-and-down", Classes: "delete-pod", Trials: 200},
	},
	{
		Name: "lost-event", Title: "Recover from a lost event", Lesson: "missed-event", declarationHint: podsHint,
		Scenarios:   []string{"lost-edit", "lost-deletion", "busy"},
		FaultSearch: FaultSearch{Scenario: "busy", Classes: "delete-pod, events, watches", Trials: 500},
	},
	{
		Name: "crash", Title: "Recover from a crash", Lesson: "controller-crash", declarationHint: podsHint,
		Scenarios:   []string{"restart", "halfway", "while-down"},
		FaultSearch: FaultSearch{Scenario: "while-down", Classes: "delete-pod, events, watches, crash, pause", Trials: 600},
	},
	{
		Name: "double-create", Title: "Avoid duplicate Pods", Lesson: "double-create", declarationHint: podsHint,
		Scenarios:   []string{"slow-cache", "two-edits", "swap", "busy"},
		FaultSearch: FaultSearch{Scenario: "busy", Classes: "delete-pod, events, watches, crash, pause, calls", Trials: 1000},
	},
	{
		Name: "go-quiet", Title: "Stop endless reconciles", Lesson: "hot-loop", declarationHint: `keep makesPods = False and needs = ["reports"], and leave out database and autoscales`,
		Scenarios:   []string{"scale-up", "idle", "sick-pod", "mishaps", "busy"},
		FaultSearch: FaultSearch{Scenario: "busy", Classes: "delete-pod, events, watches, crash, pause, calls", Trials: 600},
	},
	{
		Name: "finalizer", Title: "Clean up with a finalizer", Lesson: "finalizer", declarationHint: balancerHint,
		Scenarios: []string{"while-down", "refused", "early", "old-cluster"},
		// This cluster has its balancer already. A fault at the create is the next exercise.
		FaultSearch: FaultSearch{Scenario: "old-cluster", Classes: "events, watches, crash, pause, calls", Trials: 600},
	},
	{
		Name: "no-leaks", Title: "Avoid leaked resources", Lesson: "leaked-resource", declarationHint: balancerHint,
		Scenarios:   []string{"crash", "lost-reply", "unrecorded", "same-name"},
		FaultSearch: FaultSearch{Scenario: "same-name", Classes: "events, watches, crash, pause, calls", Trials: 1000},
	},
	{
		Name: "grow-disk", Title: "Resize a disk in time", Lesson: "disk-fill", declarationHint: databaseHint,
		Scenarios:   []string{"import", "idle", "small", "steady"},
		FaultSearch: FaultSearch{Scenario: "steady", Classes: "events, watches, crash, pause, calls", Trials: 150},
	},
	{
		Name: "failover", Title: "Fail over and lose no data", Lesson: "lagging-replica", declarationHint: databaseHint,
		Scenarios:   []string{"lagging", "other-lagging", "out-of-reach", "five", "cut-off"},
		FaultSearch: FaultSearch{Scenario: "lagging", Classes: "all", Trials: 300},
	},
	{
		Name: "scaler", Title: "Stop autoscaler flapping", Lesson: "hpa-flapping", declarationHint: `keep autoscales = {"target": "50%", "minReplicas": 2, "maxReplicas": 40}, and leave out database`,
		Scenarios:   []string{"bursts", "noise", "restart", "rise-and-fall"},
		FaultSearch: FaultSearch{Scenario: "rise-and-fall", Classes: "delete-pod, events, watches, crash, pause, calls", Trials: 100},
	},
}
