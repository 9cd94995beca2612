package postgres

import "github.com/loopsim/loopsim/sim/record"

// Its invariants.
const (
	OnePrimary   = "one-primary"
	NoLostWrites = "no-lost-writes"
	DiskNotFull  = "disk-not-full"
	HonestStatus = "honest-status"
)

// The actors of its events.
const (
	clientsActor  = "clients"
	instanceActor = "postgres" // Postgres, and the agent beside it
)

// What a question to an instance is about.
const (
	aboutHealth   = "health"
	aboutSettings = "settings"
	aboutDisk     = "disk"
)

// What its events in the plant are.
const (
	reasonPromoted record.Reason = "promoted" // a standby became a primary
	reasonRewound  record.Reason = "rewound"  // an instance discarded the WAL that its primary never had
)

// instanceRole is what an instance is doing, at a glance.
type instanceRole string

const (
	rolePrimary instanceRole = "primary" // it would take a write
	roleFenced  instanceRole = "fenced"  // a primary that refuses writes
	roleStandby instanceRole = "standby"
	roleJoining instanceRole = "joining" // it waits for its volume, or for a copy of the data
	roleDown    instanceRole = "down"    // Postgres is not running, or is still starting
)
