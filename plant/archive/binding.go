package archive

import (
	"reflect"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// callTimeout is how long a script waits for an instance's backup tool to answer.
const callTimeout = time.Second

var binding = &api.Binding{
	Noun: "an archive", Hint: "give cluster an archive in the scenario",
	Group: "archive", Doc: "The backup tool beside each instance, if the cluster has an archive.",
	Calls: []api.Function{
		{
			Name: "status", Params: "instance", Returns: "archiveStatus", Slow: true, Doc: "What an instance knows of its archiver and of the bucket.",
			Func: func(a api.Archive, ctx *client.Context, instance string) (api.ArchiveStatus, error) {
				return a.ArchiveStatus(ctx, instance, callTimeout)
			},
		},
		{
			Name: "backup", Params: "instance", Slow: true, Doc: "Starts a base backup of a primary, unless one is running.",
			Func: func(a api.Archive, ctx *client.Context, instance string) error {
				return a.BackUp(ctx, instance, callTimeout)
			},
		},
		{
			Name: "restore", Params: "instance, cluster", Slow: true,
			Doc: "Erases an instance's data, and starts the restore that the cluster's spec.restore asks for. It does not check that the archive reaches the target.",
			Func: func(a api.Archive, ctx *client.Context, instance string, c api.Cluster) error {
				return a.Restore(ctx, instance, callTimeout, c.Spec.Restore)
			},
		},
		{
			Name: "next_backup", Params: "cluster, after", Returns: "time", Doc: "When the cluster's schedule is first due after a time, such as the status's lastBackup.",
			Func: func(a api.Archive, _ *client.Context, c api.Cluster, after time.Duration) time.Duration {
				return a.NextBackup(c.Spec.Archive.Schedule, after)
			},
		},
	},
	Values: []api.Value{{Name: "archiveStatus", Type: reflect.TypeFor[api.ArchiveStatus](), Doc: "What ctx.archive.status returns."}},
}
