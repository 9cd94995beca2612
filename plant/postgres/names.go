package postgres

import "github.com/loopsim/loopsim/sim/record"

// These are the names of the database's invariants.
const (
	OnePrimary   = "one-primary"
	NoLostWrites = "no-lost-writes"
	DiskNotFull  = "disk-not-full"
	HonestStatus = "honest-status"
)

// These are the actors of the database's events.
const (
	clientsActor  = "clients"
	bucketActor   = "bucket"
	instanceActor = "postgres" // Postgres, and the agent beside it
)

// These are the topics of a probe.
const (
	aboutHealth   = "health"
	aboutSettings = "settings"
	aboutDisk     = "disk"
	aboutArchive  = "archive"
)

// These are the reasons of the database's events.
const (
	reasonPromoted record.Reason = "promoted" // a standby became a primary
	reasonRewound  record.Reason = "rewound"  // an instance discarded the WAL that its primary never had
)

// instanceRole is a one-word summary of what an instance is doing.
type instanceRole string

const (
	rolePrimary instanceRole = "primary" // it would take a write
	roleFenced  instanceRole = "fenced"  // a primary that refuses writes
	roleStandby instanceRole = "standby"
	roleJoining instanceRole = "joining" // it waits for its volume, or for a copy of the data
	roleDown    instanceRole = "down"    // Postgres is not running, or is still starting
)
