package api

import (
	"fmt"

	"github.com/loopsim/loopsim/sim/decl"
)

// Parameters are the settings of postgresql.conf that the model has. A reload applies all of
// them except MaxConnections, which needs a restart.
type Parameters struct {
	MaxConnections int   `json:"max_connections"`
	WorkMem        int64 `json:"work_mem"`
	MaxWALSize     int64 `json:"max_wal_size"`
	// MaxSlotWAL is the most that a slot may retain, or [NoLimit].
	MaxSlotWAL int64 `json:"max_slot_wal_keep_size"`
	// Synchronous is how many standbys a commit waits for, as in ANY n.
	Synchronous int `json:"synchronous,omitempty"`
	// RemoteApply makes a commit wait until the standbys have replayed it, not only flushed it.
	RemoteApply bool `json:"remote_apply,omitempty"`
}

// NoLimit is the value that means "unlimited" in Postgres.
const NoLimit = -1

// Reloaded returns the parameters in effect after a reload of a file.
func (p Parameters) Reloaded(file Parameters) Parameters {
	file.MaxConnections = p.MaxConnections
	return file
}

// ChangesFrom describes each difference: "max_connections 100 → 500".
func (p Parameters) ChangesFrom(old Parameters) []string {
	memory := func(bytes int64) string {
		if bytes == NoLimit {
			return "-1"
		}
		return decl.FormatMemory(float64(bytes))
	}
	commit := map[bool]string{false: "on", true: "remote_apply"}
	var c changes
	c.add("max_connections", fmt.Sprint(old.MaxConnections), fmt.Sprint(p.MaxConnections))
	c.add("work_mem", memory(old.WorkMem), memory(p.WorkMem))
	c.add("max_wal_size", memory(old.MaxWALSize), memory(p.MaxWALSize))
	c.add("max_slot_wal_keep_size", memory(old.MaxSlotWAL), memory(p.MaxSlotWAL))
	c.add("synchronous", fmt.Sprint(old.Synchronous), fmt.Sprint(p.Synchronous))
	c.add("synchronous_commit", commit[old.RemoteApply], commit[p.RemoteApply])
	return c
}
