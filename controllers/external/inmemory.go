package external

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// inMemory is a mistake: it keeps its progress in memory, and writes the status only when the
// job has ended. After a crash it starts again from the first step.
type inMemory struct {
	inStatus
	ledgers map[kube.UID]api.Ledger
}

func (j inMemory) load(cluster api.Cluster) api.Ledger {
	if l, ok := j.ledgers[cluster.UID]; ok {
		return l
	}
	return j.inStatus.load(cluster)
}

func (j inMemory) save(rec *reconciliation, lock client.Locking) error {
	j.ledgers[rec.cluster.UID] = rec.ledger
	if reason := rec.ledger.Condition.Reason; reason != api.Provided && reason != api.Failed {
		return nil
	}
	return j.inStatus.save(rec, lock)
}
