package api

import (
	"cmp"
	"fmt"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// MaintenancePart is cordons, drains and PodDisruptionBudgets.
	MaintenancePart Part = "maintenance"
	// ZonesPart puts the nodes in zones.
	ZonesPart Part = "zones"
)

// MaintenanceKinds are the kinds that are in use only in a plant with [MaintenancePart].
var MaintenanceKinds = []*kube.Kind{Nodes.Kind, Volumes.Kind, Budgets.Kind}

// HasMaintenance reports whether the plant's nodes can be cordoned and drained.
func (s Sensors) HasMaintenance() bool { return s(MaintenancePart) != nil }

// Spread says how the scheduler spreads the Pods of one owner across zones.
type Spread string

// The ways to spread. They are a topology spread constraint with a maxSkew of 1.
const (
	NoSpread        Spread = ""
	PreferredSpread Spread = "preferred" // whenUnsatisfiable: ScheduleAnyway
	RequiredSpread  Spread = "required"  // whenUnsatisfiable: DoNotSchedule
)

// PodRole selects some of a cluster's Pods. It stands for the role label that a real operator keeps on each Pod, and
// follows the cluster's status.primary. A follower has only standbys.
type PodRole string

// The roles.
const (
	AnyRole     PodRole = ""
	PrimaryRole PodRole = "primary"
	StandbyRole PodRole = "standby"
)

// Selects reports whether a Pod of a cluster has the role.
func (r PodRole) Selects(cluster Cluster, pod string) bool {
	return r == AnyRole || (r == PrimaryRole) == (pod == cluster.Status.Primary && !cluster.Spec.Follower)
}

// BudgetSpec limits the evictions of the Pods that have the budget's cluster label.
type BudgetSpec struct {
	Role PodRole `json:"role,omitempty"`
	// MinAvailable applies if MaxUnavailable is [NoLimit]. MaxUnavailable counts from the cluster's replicas.
	MinAvailable   int `json:"minAvailable"`
	MaxUnavailable int `json:"maxUnavailable"`
	// AlwaysEvictUnhealthy is unhealthyPodEvictionPolicy: AlwaysAllow.
	AlwaysEvictUnhealthy bool `json:"alwaysEvictUnhealthy,omitempty"`
}

func (s BudgetSpec) String() string {
	if s.MaxUnavailable != NoLimit {
		return fmt.Sprintf("maxUnavailable %d", s.MaxUnavailable)
	}
	return fmt.Sprintf("minAvailable %d", s.MinAvailable)
}

// BudgetStatus is what the disruption controller last counted.
type BudgetStatus struct {
	CurrentHealthy     int `json:"currentHealthy"`
	DesiredHealthy     int `json:"desiredHealthy"`
	DisruptionsAllowed int `json:"disruptionsAllowed"`
}

type (
	// Budget is a PodDisruptionBudget.
	Budget = kube.Resource[BudgetSpec, BudgetStatus]
	// BudgetClient reads and writes budgets.
	BudgetClient = client.Client[BudgetSpec, BudgetStatus]
)

// Budgets is the PodDisruptionBudget kind.
var Budgets = kube.Define("PodDisruptionBudget", kube.Traits[BudgetSpec, BudgetStatus]{
	Aliases: []string{"PDB"},
	State:   budgetState,
	Describe: func(before, after Budget) string {
		if before.Spec != after.Spec {
			return after.Spec.String()
		}
		return budgetState(after)
	},
})

func budgetState(b Budget) string {
	return "allows " + record.Plural(b.Status.DisruptionsAllowed, "disruption")
}

// NewBudget returns a cluster's budget for the Pods of a role. It is named db-primary, db-standby or db-pdb.
func NewBudget(cluster Cluster, role PodRole, minAvailable int) Budget {
	name := cluster.Name + "-" + cmp.Or(string(role), "pdb")
	return Budget{Meta: owned(cluster, name), Spec: BudgetSpec{Role: role, MinAvailable: minAvailable, MaxUnavailable: NoLimit}}
}

// RoleBudgets returns the budgets that an operator keeps. The primary is never evicted, and the standbys are evicted
// one at a time. A single instance gets no budget: it has no standby to switch over to, so no drain could finish.
func RoleBudgets(cluster Cluster) (budgets []Budget) {
	standbys := cluster.Spec.Replicas
	if standbys >= 2 && !cluster.Spec.Follower {
		budgets, standbys = append(budgets, NewBudget(cluster, PrimaryRole, 1)), standbys-1
	}
	if standbys >= 2 {
		budgets = append(budgets, NewBudget(cluster, StandbyRole, standbys-1))
	}
	return budgets
}
