package external

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// inMemory keeps its progress to itself, and writes the status only when the job has
// ended. After a crash it starts from the first step again.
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

func (j inMemory) save(p *pass, lock client.Locking) error {
	j.ledgers[p.cluster.UID] = p.ledger
	if reason := p.ledger.Condition.Reason; reason != api.Provided && reason != api.Failed {
		return nil
	}
	return j.inStatus.save(p, lock)
}
