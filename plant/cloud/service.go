package cloud

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Service is the provider.
type Service struct {
	Audit Audit
	Stats Stats

	config   Config
	kernel   *sim.Kernel
	recorder *record.Recorder

	latency, provisioning, lag *rand.Rand
	bucket                     *rate.Limiter

	// resources includes deleted resources, since a lagging read may still return them.
	resources map[api.CloudID]*resource
	serials   map[api.CloudType]int
	tokens    map[string]answer
}

// Stats counts the requests of all callers.
type Stats struct {
	// Calls counts the calls that were sent. Errors counts those that failed, including the Throttled calls.
	Calls, Errors, Throttled int
	Notifications            int
}

// answer is the first response to an idempotency token.
type answer struct {
	id api.CloudID
	at sim.Time
}

// New starts a provider. It must be called before the clusters are seeded. The audit covers the clusters that
// observes selects.
func New(server *kube.Server, config Config, tenancy api.CloudDuties, observes func(kube.Key) bool) *Service {
	k := server.Kernel
	s := &Service{
		Audit:  Audit{tenancy: tenancy, kernel: k, recorder: server.Recorder, observes: observes, byUID: map[kube.UID]*account{}, byKey: map[kube.Key]*account{}},
		config: config, kernel: k, recorder: server.Recorder,
		latency: k.Stream("cloud latency"), provisioning: k.Stream("cloud provisioning"), lag: k.Stream("cloud lag"),
		resources: map[api.CloudID]*resource{}, serials: map[api.CloudType]int{}, tokens: map[string]answer{},
	}
	if config.QPS > 0 {
		s.bucket = rate.NewLimiter(rate.Limit(config.QPS), config.Burst)
	}
	server.Watch(api.Clusters.Kind, s.clusterChanged)
	return s
}

func (s *Service) clusterChanged(e kube.Event) {
	cluster := api.Clusters.View(e.Object)
	a := s.Audit.account(cluster.UID)
	a.Key, a.cluster = cluster.Key, e.Object
	switch e.Type {
	case kube.Added:
		s.Audit.byKey[a.Key] = a
		s.adopt(a, cluster)
	case kube.Deleted:
		a.cluster = nil
	default:
	}
	s.Audit.recount(a, e.Cause)
}

func (s *Service) allowsCall() bool {
	return s.bucket == nil || s.bucket.AllowN(time.Unix(0, int64(s.kernel.Now())), 1)
}

func (s *Service) nextID(t api.CloudType) api.CloudID {
	s.serials[t]++
	return api.CloudID(fmt.Sprintf("%s-%d", t, s.serials[t]))
}

// idempotently runs do, unless the provider remembers the token. In that case it returns the first answer.
func (s *Service) idempotently(owner api.Tags, token string, do func() (api.CloudID, error)) (api.CloudID, error) {
	now, life := s.kernel.Now(), s.config.TokenLifetime
	first, known := s.tokens[token]
	if known && (life == 0 || now-first.at < life) {
		s.emit(s.Audit.account(owner.UID), first.id, "", reasonReplayed, "is not created again, because the cloud recognized the token")
		return first.id, nil
	}
	call := s.kernel.Cause()
	id, err := do()
	if err == nil && known {
		s.kernel.SetCause(call)
		s.emit(s.Audit.account(owner.UID), first.id, "", reasonForgotten,
			fmt.Sprintf("its token was %s old, and the cloud forgets one after %s", record.Time(now-first.at), record.Time(life)))
	}
	if err == nil && token != "" {
		s.tokens[token] = answer{id, now}
	}
	return id, err
}

func (s *Service) create(order api.Order) (api.CloudID, error) {
	parent := s.existing(order.Parent)
	switch {
	case order.Parent != "" && parent == nil:
		return "", kube.ErrNotFound
	case parent != nil && !parent.Ready:
		return "", kube.ErrConflict
	}
	a := s.Audit.account(order.Tags.UID)
	r := s.add(a, api.CloudResource{ID: s.nextID(order.Type), Type: order.Type, Size: order.Size, Tags: order.Tags}, parent)
	duplicate := slices.IndexFunc(a.resources, func(other *resource) bool { return other != r && other.Type == r.Type && !other.deleted })
	if duplicate < 0 {
		r.created = s.changed(r, record.Added, "is created for "+a.Name)
	} else {
		first := a.resources[duplicate]
		r.created = s.changed(r, record.Added, fmt.Sprintf("is created for %s, which already has %s", a.Name, first.ID))
		s.Audit.duplicate(a, fmt.Sprintf("%s has both %s and %s", a.Name, first.ID, r.ID), first.created)
	}
	defer s.kernel.SetCause(s.kernel.Cause())
	s.kernel.SetCause(r.created)
	s.kernel.After(s.config.ProvisionTime.Draw(s.provisioning), func() {
		if !r.deleted {
			r.Ready = true
			s.changed(r, record.Modified, "is ready")
		}
	})
	return r.ID, nil
}

func (s *Service) add(a *account, what api.CloudResource, parent *resource) *resource {
	r := &resource{state: state{CloudResource: what}, parent: parent, account: a}
	s.resources[r.ID], a.resources = r, append(a.resources, r)
	return r
}

func (s *Service) existing(id api.CloudID) *resource {
	if r := s.resources[id]; r != nil && !r.deleted {
		return r
	}
	return nil
}

func (s *Service) resize(r *resource, size int, how string) {
	if was := r.Size; was != size {
		r.Size = size
		s.changed(r, record.Modified, fmt.Sprintf("goes from size %d to %d%s", was, size, how))
	}
}

func (s *Service) remove(r *resource, how string) {
	r.deleted = true
	s.changed(r, record.Deleted, "is deleted"+how)
}

func (s *Service) notify(n api.Notification) api.CloudID {
	a, id := s.Audit.account(n.Tags.UID), s.nextID("message")
	text := fmt.Sprintf("announces generation %d of %s", n.Generation, a.Name)
	first := a.message(n.Generation)
	if first != nil {
		text += ", A SECOND TIME"
	}
	sent := s.emit(a, id, verbSent, "", text)
	s.Stats.Notifications++
	if first != nil {
		s.Audit.duplicate(a, fmt.Sprintf("generation %d of %s was announced twice", n.Generation, a.Name), first.sent)
	} else {
		a.messages = append(a.messages, message{id, n.Generation, s.visibleAt(), sent})
	}
	s.Audit.recount(a, sent)
	return id
}

// changed records a change to a resource, and makes the change visible to reads after the read lag.
func (s *Service) changed(r *resource, verb, text string) sim.Cause {
	r.publish(s.visibleAt(), s.kernel.Now())
	id := s.emit(r.account, r.ID, verb, "", text)
	s.Audit.recount(r.account, id)
	return id
}

func (s *Service) visibleAt() sim.Time { return s.kernel.Later(s.config.ReadLag.Draw(s.lag)) }

func (s *Service) emit(a *account, id api.CloudID, verb string, why record.Reason, text string) sim.Cause {
	if s.recorder.Hides(a.Name) {
		return 0
	}
	return s.recorder.Emit(record.Event{
		Type: record.Plant, Actor: actor, Kind: api.CloudCalls.Name, Name: string(id), Verb: verb, Reason: why, Text: text,
		Notable: true, Safeguard: why == reasonReplayed, Lapse: why == reasonForgotten,
	})
}
