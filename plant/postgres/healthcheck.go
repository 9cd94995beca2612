package postgres

import (
	"errors"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
)

var _ nodes.Checker = (*instance)(nil)

var errNoConnection = errors.New("remaining connection slots are reserved for superusers")

// Answer returns why a check of the kubelet's fails, or "". pg_isready counts any refusal but that of a server in
// recovery or shutdown as a success.
func (in *instance) Answer(check api.Check) string {
	switch {
	case check == api.TCPCheck:
		return ""
	case in.inCrashRecovery():
		return "Postgres was in crash recovery"
	case check == api.QueryCheck && in.hasNoFreeConnection():
		return "clients held every connection"
	default:
		return ""
	}
}

func (in *instance) hasNoFreeConnection() bool {
	return in.up && in.connections >= in.settings.MaxConnections-reserved
}

// refusesAgent reports whether the agent cannot get the connection that it needs to answer a controller.
func (in *instance) refusesAgent() bool {
	return in.cluster.AgentsAreClients && in.hasNoFreeConnection()
}

// reprobe tells the kubelets that the answers to their probes may have changed.
func (c *Cluster) reprobe() {
	for _, in := range c.instances {
		in.container.Reprobe()
	}
}
