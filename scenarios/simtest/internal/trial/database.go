package trial

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/podnet"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Available is the invariant that clients can write at the end, and were not kept from that for too long.
const Available = "available"

// Database is the Postgres that a test's programs run.
type Database struct {
	Service kube.Key
	Options postgres.Options
	// MaxDowntime is zero for no limit.
	MaxDowntime time.Duration
}

// database is a world's Postgres, as the world follows it.
type database struct {
	*postgres.Cluster
	directory podnet.Directory
	// endpoints are those of the clients' Service, in the order in which they joined it.
	endpoints []*kube.Object
	// owners are that Service's, and deletedOwner is the last of them to be deleted on purpose. deleted means that the
	// database has been.
	owners       []kube.OwnerRef
	deletedOwner kube.UID
	deleted      bool
	// breachesSeen counts those that have been made violations.
	breachesSeen int
	// finishFindings is nil unless the trial is recorded.
	finishFindings func()
}

func (w *world) startDatabase(p *plant.Plant) {
	service := w.Database.Service
	d := &database{directory: w.managers.Network.Directory}
	d.Cluster = postgres.NewHosted(p, w.Database.Options, postgres.Hosting{
		Service: service, Selected: func() network.Backend { return d.newestEndpoint(service) },
		Resolve: func(host string) kube.UID {
			if pod := d.directory.PodAt(host, service.Namespace); pod != nil {
				return pod.UID
			}
			return 0
		},
	})
	w.database = d
	w.server.WatchAll(w.noteDeletion)
	d.directory.Watch(func(kube.Event) { d.EndpointsChanged() })
	d.Follow(w.noteBreaches)
	if w.server.Recorder != nil {
		w.server.Ledger = record.NewLedger(w.kernel, w.server.Recorder, record.Clock{})
		d.finishFindings = d.ReportFindings()
		w.signals.followDatabase(d.Cluster)
	}
}

// noteDeletion follows whether the database is deleted on purpose. It is when a person or the garbage collector
// deletes the clients' Service, or an owner of that. The owner counts because a finalizer may remove the data first.
func (w *world) noteDeletion(e kube.Event) {
	d, o := w.database, e.Object
	ownedBy := func(uid kube.UID) bool {
		return slices.ContainsFunc(d.owners, func(owner kube.OwnerRef) bool { return owner.UID == uid })
	}
	deleted, isService := d.deleted, o.Kind.Name == "Service" && o.Key == w.Database.Service
	switch {
	case isService && e.Type == kube.Deleted:
		deleted = deleted || !w.byCodeUnderTest()
	case isService: // it may be new, or orphaned
		d.owners = o.Owners
		deleted = ownedBy(d.deletedOwner)
	case (e.Type == kube.Deleted || o.Terminating()) && ownedBy(o.UID) && !w.byCodeUnderTest():
		d.deletedOwner, deleted = o.UID, true
	}
	if deleted != d.deleted {
		d.deleted = deleted
		d.SetDeleted(deleted)
	}
}

// byCodeUnderTest reports whether the last write was a manager's or a program's.
func (w *world) byCodeUnderTest() bool {
	author := w.server.Author()
	return slices.Contains(w.ProcessNames(), author) || slices.ContainsFunc(w.guests.pods, func(p *guestPod) bool { return p.actor == author })
}

// newestEndpoint returns the Pod that new connections reach. If the Service has several, that is the one which joined last.
func (d *database) newestEndpoint(service kube.Key) network.Backend {
	now := d.directory.Endpoints(d.directory.Service(service))
	among := func(pods []*kube.Object, pod *kube.Object) bool {
		return slices.ContainsFunc(pods, func(other *kube.Object) bool { return other.UID == pod.UID })
	}
	d.endpoints = slices.DeleteFunc(d.endpoints, func(pod *kube.Object) bool { return !among(now, pod) })
	for _, pod := range now {
		if !among(d.endpoints, pod) {
			d.endpoints = append(d.endpoints, pod)
		}
	}
	if len(d.endpoints) == 0 {
		return network.Backend{}
	}
	pod := d.endpoints[len(d.endpoints)-1]
	return network.Backend{UID: pod.UID, Name: pod.Name, IP: podnet.PodIP(pod)}
}

func (w *world) noteBreaches() {
	d := w.database
	for _, b := range d.Breaches()[d.breachesSeen:] {
		if w.checks(b.Invariant) {
			w.Violations = append(w.Violations, record.Violation{Invariant: b.Invariant, At: record.Time(b.At), Detail: b.Detail, Event: b.Event})
		}
	}
	d.breachesSeen = len(d.Breaches())
}

// judgeDatabase brings the database's accounts up to now, and returns what would be wrong with it if the trial ended.
func (w *world) judgeDatabase() (wrong []record.Violation) {
	d := w.database
	if d == nil {
		return nil
	}
	totals, _ := d.Finish()
	w.noteBreaches()
	w.LostWrites, w.Downtime = totals.LostWrites, sim.Time(record.FromSeconds(totals.Downtime)).Round(time.Millisecond)
	w.State.Healthy = d.Vitals.Healthy
	switch limit := w.Database.MaxDowntime; {
	case !w.checks(Available):
	case !d.Serves() && !d.deleted:
		wrong = append(wrong, record.Violation{Invariant: Available, Detail: "the clients could not begin to commit: " + w.serviceAdvice()})
	case d.Serves() && d.Vitals.Writable < 1:
		detail := fmt.Sprintf("at the end, %s%% of the clients could not commit: %s", record.Number(100*(1-d.Vitals.Writable)), d.ClientBlocker().Say(record.Clock{}))
		wrong = append(wrong, record.Violation{Invariant: Available, Detail: detail, Event: d.LastClientChange()})
	case limit > 0 && w.Downtime > limit:
		detail := fmt.Sprintf("the clients could not commit for %s in all, and MaxDowntime is %s", record.Time(w.Downtime), record.Time(limit))
		wrong = append(wrong, record.Violation{Invariant: Available, Detail: detail, Event: d.LastClientChange()})
	}
	return wrong
}

func (w *world) serviceAdvice() string {
	return fmt.Sprintf("check that the Service %s selects a ready Pod whose program has started a primary", w.Database.Service.Name)
}

// finishDatabase completes what the verdict says of the database.
func (w *world) finishDatabase() {
	d := w.database
	w.judgeDatabase()
	if lost := w.Violation(postgres.NoLostWrites); lost != nil {
		lost.Detail = fmt.Sprintf("%s lost: %s", plant.Either(w.LostWrites == 1, "1 acknowledged write was", fmt.Sprintf("%d acknowledged writes were", w.LostWrites)), lost.Detail)
	}
	if d.Primary() == "" && !w.broken(Available) {
		w.Warnings = append(w.Warnings, "no client ever wrote to Postgres: "+w.serviceAdvice())
	}
	if d.finishFindings != nil {
		d.finishFindings()
		w.server.Ledger.Finish(&w.Lane)
	}
}
