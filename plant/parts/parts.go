// Package parts is the one list of the parts of the plant.
//
// This package is not a stable API.
package parts

import (
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/access"
	"github.com/loopsim/loopsim/plant/archive"
	"github.com/loopsim/loopsim/plant/cloud"
	"github.com/loopsim/loopsim/plant/clusters"
	"github.com/loopsim/loopsim/plant/cron"
	"github.com/loopsim/loopsim/plant/custom"
	"github.com/loopsim/loopsim/plant/finalizers"
	"github.com/loopsim/loopsim/plant/fleet"
	"github.com/loopsim/loopsim/plant/git"
	"github.com/loopsim/loopsim/plant/linear"
	"github.com/loopsim/loopsim/plant/maintenance"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/plant/probes"
	"github.com/loopsim/loopsim/plant/processes"
	"github.com/loopsim/loopsim/plant/regions"
	"github.com/loopsim/loopsim/plant/reports"
	"github.com/loopsim/loopsim/plant/roles"
	"github.com/loopsim/loopsim/plant/rollouts"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/plant/traffic"
	"github.com/loopsim/loopsim/plant/webhook"
)

// All are the parts, in the order of their options, signals and metrics. A part comes after
// those whose models it uses. A test may add to the list before it reads its first scenario.
var All = plant.List{
	clusters.Part,
	pods.Part,
	network.Part,
	storage.Part,
	traffic.ScalingPart,
	postgres.Part,
	archive.Part,
	regions.Part,
	traffic.Part,
	maintenance.Part,
	maintenance.ZonesPart,
	processes.Part,
	rollouts.Part,
	git.Part,
	cron.Part,
	access.Part,
	fleet.Part,
	finalizers.Part,
	reports.Part,
	cloud.Part,
	probes.Part,
	roles.Part,
	webhook.Part,
	fleet.EffortPart,
	custom.Part,
	linear.Part,
}

// Documented is the order in which the reference and the schema list actions, sensors, kinds of
// call and invariants. One that is not named here follows, in the order of its part.
var Documented = strings.Fields(`
	set deleteCluster createCluster removeFinalizer rollBack commit rotateSecret deleteObject editObject
	deletePod killPostgres failNode dropEvents duplicateEvents reorderEvents stallWatch breakWatch
	crashController restartController pauseController failCalls slowCalls apiOutage partition sensorOutage bulkImport changeLoad
	slowReplica editConfig failVolumes resizeBalancer deleteResource changeTraffic waveTraffic disturb

	disk health ready cpu output

	Postgres Cloud Git

	converges no-double-create goes-quiet within-bounds one-primary no-lost-writes disk-not-full no-lost-volume
	no-lost-finalizer no-leaks no-duplicates honest-status
`)
