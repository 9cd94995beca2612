package record

// What a [Remark] is about.
const (
	Rescaled Reason = "rescaled" // a ReplicaSet is given another size
	Overdue  Reason = "overdue"  // a rollout is past its progress deadline
	Applied  Reason = "applied"  // a new commit is synced
	Healed   Reason = "healed"   // one is synced again, over a difference
	Deferred Reason = "deferred" // a step waits, for a backoff or for what it depends on
	Left     Reason = "left"     // a difference is left as it is
	Handled  Reason = "handled"  // a handler runs
)

// What a [Plant] event of the loops around a cluster is.
const (
	Unpulled  Reason = "unpulled"  // a Pod's image cannot be had
	Committed Reason = "committed" // Git has a new commit
	BackedUp  Reason = "backedUp"
	Missed    Reason = "missed"  // a backup was due, and none was taken
	Refused   Reason = "refused" // a child could not start, for want of what it depends on
)

// WithinBounds is the invariant of a rolling update.
const WithinBounds = "within-bounds"

// Kinds that explanations know by name.
const (
	ReplicaSetKind = "ReplicaSet"
	CronJobKind    = "CronJob"
	SecretKind     = "Secret"
	LoginKind      = "Login"
	ProxyKind      = "Proxy"
	GitKind        = "Git"
)

// CronController is the actor that runs CronJobs.
const CronController = "cron controller"
