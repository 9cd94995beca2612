package plant

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

// SpecFields declares the keys of a spec that can be edited.
func SpecFields(s *api.ClusterSpec) []decl.Field {
	size := decl.Size(&s.Storage).Where(func(text string) *decl.Problem {
		if bytes, problem := decl.ParseSize(text); problem == nil && bytes < 100*decl.MiB {
			return &decl.Problem{What: text + " is too small for Postgres", Hint: "write 100Mi or more"}
		}
		return nil
	})
	parameters := decl.Mapping(func() []decl.Field { return ParameterFields(&s.Parameters) })
	return []decl.Field{
		decl.Option("replicas", decl.Count(&s.Replicas, 0, api.MaxReplicas), "1", "How many Postgres instances are wanted, the primary included."),
		decl.Option("memory", s.Memory.Type(), "", "The memory that each Pod requests, kept exactly as written. A reporter replaces the Pods that differ."),
		decl.Option("protected", decl.Bool(&s.Protected), "false", "Asks each protector to hold a finalizer on the cluster."),
		decl.Option("storage", size, "10Gi", "The minimum size of each instance's disk, which holds its tables and its WAL."),
		decl.Option("version", decl.Count(&s.Version, 10, 99), "17", "Postgres's major version."),
		decl.Option("synchronous", decl.Count(&s.Parameters.Synchronous, 0, api.MaxReplicas), "0", "How many standbys a commit waits for; any of them count. With 0, replication is asynchronous."),
		decl.Section("parameters", parameters, "Settings of postgresql.conf. As in Postgres, 1MB is 1024kB."),
		decl.Option("pooler", decl.Count(&s.Pooler, 1, 100_000).OrWord("off", func() { s.Pooler = 0 }), "off", "Puts a pooler in front, which serves all clients over this many connections."),
		decl.Option("certificates", decl.Bool(&s.Certificates), "false", "Asks for TLS certificates, which are plain owned objects."),
		decl.Option("backup", api.Schedule(&s.Backup).OrWord("off", func() { s.Backup = "" }), "off", "Requests a backup schedule: hourly, daily, weekly or an interval. It is an owned object, from which kopf creates a CronJob."),
		decl.Section("archive", decl.Mapping(func() []decl.Field { return archiveFields(&s.Archive) }), "Archives the WAL to a bucket, and takes base backups. The bucket starts with one backup, from time 0."),
		decl.Option("follower", decl.Bool(&s.Follower), "false", "Demotes the primary, and makes every instance follow the remote region. Only the timeline can set it."),
		decl.Option("image", api.Image(&s.Image), "v1", "The image that the Pods run, if they are not a database. An image that matches plant.missingImages, such as v2-bad, cannot be pulled."),
	}
}

// ParameterFields declares the settings of postgresql.conf.
func ParameterFields(p *api.Parameters) []decl.Field {
	commit := decl.OneOf(&p.RemoteApply, decl.Choice[bool]{Word: "on", Also: []string{"true"}}, decl.Choice[bool]{Word: "remote_apply", Value: true})
	unlimited := func() { p.MaxSlotWAL = api.NoLimit }
	return []decl.Field{
		decl.Option("max_connections", decl.Count(&p.MaxConnections, 4, 262_143), "100", "A change needs a restart, and a standby's value may not be below its primary's. Three connections are reserved for superusers."),
		decl.Option("work_mem", decl.Memory(&p.WorkMem), "4MB", "A change needs only a reload. Nothing in the model depends on it."),
		decl.Option("max_wal_size", decl.Memory(&p.MaxWALSize), "1GB", "How much WAL is always kept."),
		decl.Option("max_slot_wal_keep_size", decl.Memory(&p.MaxSlotWAL).OrWord("off", unlimited).OrWord("-1", unlimited), "off", "How much WAL a slot may retain before it is invalidated."),
		decl.Option("synchronous_commit", commit, "on", "Whether a synchronous standby must have flushed a commit, or replayed it."),
	}
}

// CheckSpec rejects a spec, or an edit of a spec, that an admission webhook would reject.
func CheckSpec(before, after api.ClusterSpec) *decl.Problem {
	switch k := after.Parameters.Synchronous; {
	case after.Replicas > 0 && k >= after.Replicas:
		return &decl.Problem{
			Key:  "synchronous",
			What: fmt.Sprintf("a commit would wait for %d of %d standbys, so it would never finish", k, after.Replicas-1),
			Hint: fmt.Sprintf("make synchronous at most %d, or replicas at least %d: replicas includes the primary", after.Replicas-1, k+1),
		}
	case after.Storage < before.Storage:
		return &decl.Problem{Key: "storage", What: "a volume cannot shrink", Hint: "ask for " + decl.RoundSize(float64(before.Storage)) + " or more"}
	case after.Storage > before.Storage && after.Ephemeral:
		return &decl.Problem{Key: "storage", What: "an ephemeral disk cannot be resized", Hint: "remove cluster.ephemeral"}
	case after.Version < before.Version:
		return &decl.Problem{Key: "version", What: "Postgres cannot be downgraded", Hint: fmt.Sprintf("ask for %d or more", before.Version)}
	}
	return nil
}

// TargetKey is the key that sets the setpoint of a standalone part.
const TargetKey = "target"

// CheckSpecKeys refuses an edit of a key that belongs to a part which the plant lacks.
func (s *Shape) CheckSpecKeys(values []decl.PatchValue) *decl.Problem {
	for _, v := range values {
		key := v.Path[0]
		problem := &decl.Problem{Key: key, What: "this plant is " + s.String() + ", and has no " + key}
		if s.Standalone != nil && key != TargetKey {
			problem.Hint = "set its target, as in set: {target: 1}"
			return problem
		}
		for _, p := range s.Known {
			if owns := slices.Contains(p.Keys, "cluster."+key) || key == TargetKey && p.Standalone != nil; owns && !s.Has(p.Name) {
				problem.Hint = s.Lacks(p.Name)
				return problem
			}
		}
	}
	return nil
}
