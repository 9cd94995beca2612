package monitor

import "github.com/loopsim/loopsim/sim/record"

// The names, labels and buckets are those of controller-runtime 0.25.
var (
	reconciles     = counter("controller_runtime_reconcile", "Finished reconciles, by result.")
	failures       = counter("controller_runtime_reconcile_errors", "Reconciles that returned an error.")
	terminalErrors = counter("controller_runtime_terminal_reconcile_errors", "Reconciles that returned a terminal error.")
	reconcileTime  = &record.Family{Name: "controller_runtime_reconcile_time_seconds", Type: record.Histogram, Help: "How long the finished reconciles took.", Buckets: []float64{
		0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 0.9, 1,
		1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9, 10, 15, 20, 25, 30, 40, 50, lastBucket,
	}}
	workers       = gauge("controller_runtime_max_concurrent_reconciles", "Workers.")
	activeWorkers = gauge("controller_runtime_active_workers", "Workers that are running a reconcile.")

	depth          = gauge("workqueue_depth", "Keys that are waiting for a worker, by priority.")
	adds           = counter("workqueue_adds", "How often a key was added to the queue.")
	retries        = counter("workqueue_retries", "How often a key was added with a delay.")
	queueTime      = decades("workqueue_queue_duration_seconds", "How long keys waited before a worker took them.")
	workTime       = decades("workqueue_work_duration_seconds", "How long workers held keys.")
	unfinished     = gauge("workqueue_unfinished_work_seconds", "The total age of the reconciles in progress.")
	longestRunning = gauge("workqueue_longest_running_processor_seconds", "The age of the oldest reconcile in progress.")

	requests = counter("rest_client_requests", "Requests to the API server, by status code and method.")
	leading  = gauge("leader_election_master_status", "1 if the process believes that it is the leader, and 0 if it is on standby.")
	up       = gauge("up", "1 if the process answered the scrape.")

	conditions = gauge("postgrescluster_status_condition", "1 if a cluster's status says that a condition is True, and 0 if False.")
)

// lastBucket is the upper bound, in seconds, of the reconcile histogram's last
// finite bucket.
const lastBucket = 60

func counter(name, help string) *record.Family {
	return &record.Family{Name: name, Type: record.Counter, Help: help}
}

func gauge(name, help string) *record.Family {
	return &record.Family{Name: name, Type: record.Gauge, Help: help}
}

// decades returns a histogram with buckets at powers of ten. It multiplies as
// client-go's metrics do, because the rounding errors appear in labels that
// dashboards match, such as le="9.999999999999999e-06".
func decades(name, help string) *record.Family {
	f := &record.Family{Name: name, Type: record.Histogram, Help: help}
	for bound := 1e-8; len(f.Buckets) < 12; bound *= 10 {
		f.Buckets = append(f.Buckets, bound)
	}
	return f
}
