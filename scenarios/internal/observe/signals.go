package observe

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// signal is a place in Signals.
type signal int

const (
	desired signal = iota
	replicas
	ready
	serving
	seen
	queueDepth
	cacheLag
	// These are a database's.
	primaries
	writable
	healthy
	drifted
	connections
	replicationLag
	diskUsage
	diskUsed
	diskSize
	reportedReady
	// These come with read load.
	traffic
	needed
	utilization
	seenUtilization
	latency
	overloaded
	// These come with optional parts.
	acting
	updated
	gitDrift
	backupAge
	lockedOut
	unconverged
	finalizers
	reported
	resources
	unrecorded
	outOfSync
	apiRate
	cachedObjects
	// And these are all that a linear plant has.
	target
	output
	control
	seenOutput
	signalCount
)

// Signals are all that a lane can have.
var Signals = [signalCount]decl.Signal{
	desired:    {Name: "desired", Unit: decl.Pods, Doc: "The replicas that the spec asks for: the setpoint."},
	replicas:   {Name: "replicas", Charted: true, Unit: decl.Pods, Setpoint: "desired", Doc: "The cluster's Pods in the store that are not terminating."},
	ready:      {Name: "ready", Label: "Pods", Phrase: "ready", Fleet: 2, Unit: decl.Pods, Setpoint: "desired", Doc: "Those of them that the store says are ready, as kubectl would show."},
	serving:    {Name: "serving", TakenFrom: "replicas", Charted: true, Unit: decl.Pods, Setpoint: "desired", Doc: "The Pods in which Postgres is really up. A dead node shows here at once, and in ready only after its grace period."},
	seen:       {Name: "seen", Unit: decl.Pods, Setpoint: "desired", Doc: "The count that the controller last believed: what it last listed or sensed or, if it trusts events, the last spec that it acted on."},
	queueDepth: {Name: "queueDepth", Label: "queue", Phrase: "due", Fleet: 5, Unit: decl.Keys, Doc: "The keys that are due and wait for a worker; for a controller that trusts events, the events."},
	cacheLag:   {Name: "cacheLag", Unit: decl.Seconds, Doc: "The age of the oldest change that the controller's caches lack; 0 when they lack none."},

	primaries:      {Name: "primaries", Unit: decl.Pods, Doc: "The instances that run as a primary and are not fenced: each would take a write."},
	writable:       {Name: "writable", Label: "clients", Phrase: "can write", Fleet: 3, Unit: decl.Share, Doc: "The share of the clients that can commit: 1 is all of them, and 0 none."},
	healthy:        {Name: "healthy", Unit: decl.Pods, Setpoint: "desired", Doc: "The primary, if it takes writes, and the standbys that have caught up with its stream, and whose replay is neither paused nor over a minute behind."},
	drifted:        {Name: "drifted", Unit: decl.Pods, Doc: "The running instances whose parameters in effect are not the spec's."},
	connections:    {Name: "connections", Unit: decl.Connections, Doc: "The connections that clients, or their pooler, have to Postgres."},
	replicationLag: {Name: "replicationLag", Unit: decl.Seconds, Doc: "The age of the oldest write that some running standby has not replayed."},
	diskUsage:      {Name: "diskUsage", Unit: decl.Percent, Doc: "How full the fullest disk is."},
	diskUsed:       {Name: "diskUsed", Ceiling: "diskSize", Unit: decl.Bytes, Doc: "What that disk holds: tables and WAL."},
	diskSize:       {Name: "diskSize", Unit: decl.Bytes, Doc: "The size of its filesystem."},
	reportedReady:  {Name: "reportedReady", Unit: decl.Share, Doc: "1 while a careful reader would take the cluster for Ready: its status says so, and has no observedGeneration that is out of date."},

	traffic: {Name: "traffic", Smooth: true, Charted: true, Dial: 1, Unit: decl.PerSecond, Doc: "The read requests that come."},
	needed: {Name: record.Needed, Demand: true, Dial: 2, Unit: decl.Pods,
		Doc: "The fewest Pods that carry the traffic at the autoscaler's target, and at least its minimum. With an autoscaler it is the setpoint, in place of desired."},
	utilization:     {Name: "utilization", Label: "CPU", Control: "desired", Smooth: true, Charted: true, Dial: 3, Fleet: 4, Unit: decl.Percent, Belief: "seenUtilization", Doc: "The mean CPU of the Pods that serve, in percent of their request."},
	seenUtilization: {Name: "seenUtilization", Smooth: true, Charted: true, Unit: decl.Percent, Doc: "The mean CPU in the sample that an autoscaler last read."},
	latency:         {Name: "latency", Smooth: true, Charted: true, Unit: decl.Seconds, Doc: "How long a request takes on average, up to its timeout."},
	overloaded:      {Name: record.Overloaded, Label: "CPU", Trouble: "overloaded", Unit: decl.Share, Doc: "1 while requests come as fast as the Pods can serve them, or faster."},

	acting: {Name: record.Acting, Unit: decl.Pods, Doc: "The controller's processes that are up, not paused and, if there is an election, take themselves for the leader."},

	updated:   {Name: "updated", Unit: decl.Pods, Setpoint: "desired", Doc: "The ready Pods that have the spec's image."},
	gitDrift:  {Name: "gitDrift", Unit: decl.Clusters, Doc: "The clusters whose spec differs from the newest commit, in a key that the manifest has and the syncer does not ignore."},
	backupAge: {Name: "backupAge", Unit: decl.Seconds, Doc: "The time since the last backup, in the cluster that has gone longest without. One was taken at time 0."},
	lockedOut: {Name: "lockedOut", Unit: decl.Clusters, Doc: "The clusters whose Login or Proxy is not running with the Secret's password."},

	unconverged:   {Name: "unconverged", Label: "clusters", Phrase: "off spec", Fleet: 1, Unit: decl.Clusters, Doc: "The clusters that are off their spec: their replicas or ready Pods are not as desired, a database is not healthy, it is out of sync with the cloud, or a deletion is not over."},
	apiRate:       {Name: "apiRate", Label: "API", Phrase: "calls a second", Fleet: 6, Unit: decl.PerSecond, Doc: "The controller's requests that the API server answered in the last whole second, those for a Lease included."},
	cachedObjects: {Name: "cachedObjects", Label: "cached", Phrase: "objects", Fleet: 7, Unit: decl.Objects, Doc: "The objects in the caches of all its processes."},
	finalizers:    {Name: record.Finalizers, Unit: decl.Keys, Doc: "The finalizers on the cluster."},
	reported:      {Name: record.Reported, Unit: decl.Pods, Setpoint: "desired", Doc: "How many Pods the cluster's status says are ready."},

	resources:  {Name: "resources", Unit: decl.Resources, Doc: "The resources that exist in the cloud."},
	unrecorded: {Name: "unrecorded", Unit: decl.Resources, Doc: "Those of them that no cluster's status names. Each is so for a moment after its create; one that stays so is a leak."},
	outOfSync:  {Name: record.OutOfSync, Unit: decl.Clusters, Doc: "The clusters that lack what their controllers undertake in the cloud: resources recorded, ready and of the right size, their spec announced or, once deleted, their cleanup."},

	target:     {Name: record.Target, Smooth: true, Dial: 1, Doc: "What a linear plant's output should be: the setpoint."},
	output:     {Name: record.Output, Control: record.Control, Smooth: true, Charted: true, Dial: 2, Setpoint: record.Target, Belief: "seenOutput", Doc: "What it is."},
	control:    {Name: record.Control, Smooth: true, Charted: true, Dial: 3, Doc: "Where the actuator stands, within its limits."},
	seenOutput: {Name: "seenOutput", Smooth: true, Charted: true, Doc: "The output as a controller last read it."},
}

// partOf says which part a signal comes with.
var partOf = [signalCount]api.Parts{
	acting:        api.Processes,
	updated:       api.Rollouts,
	gitDrift:      api.Git,
	backupAge:     api.Cron,
	lockedOut:     api.Access,
	unconverged:   api.Fleet,
	finalizers:    api.Finalizers,
	reported:      api.Reports,
	apiRate:       api.Fleet,
	cachedObjects: api.Fleet,

	resources: api.InCloud, unrecorded: api.InCloud, outOfSync: api.InCloud,
}

// shape returns the least plant that has the signal.
func (s signal) shape() plant.Shape {
	return plant.Shape{Database: s >= primaries && s < traffic, Loaded: s >= traffic && s <= overloaded, Analog: s >= target, Parts: partOf[s]}
}

// in returns the signal as a plant of some shape declares it.
func (s signal) in(shape plant.Shape) decl.Signal {
	declared := Signals[s]
	if shape.Autoscaled && (s == desired || declared.Setpoint != "") {
		declared.Setpoint = record.Needed
	}
	return declared
}
