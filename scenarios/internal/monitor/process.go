package monitor

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// process is a scrape target. It implements [manager.Meter].
type process struct {
	job  string
	host *manager.Host
	// lease is empty without an election.
	lease string

	alive    bool
	loops    []*loop
	requests []requestCount
}

type requestCount struct {
	code, method string
	count        float64
}

func (p *process) isUp(now sim.Time) bool { return p.alive && now >= p.host.Conn.PausedUntil() }

func (p *process) Alive(alive bool) { p.alive, p.loops, p.requests = alive, nil, nil }

func (*process) Cached(int) {}

func (p *process) Requested(call client.Call, err error) {
	code, method := codeOf(call.Verb, err), methods[call.Verb]
	i := slices.IndexFunc(p.requests, func(r requestCount) bool { return r.code == code && r.method == method })
	if i < 0 {
		i, p.requests = len(p.requests), append(p.requests, requestCount{code: code, method: method})
	}
	p.requests[i].count++
}

var (
	methods = map[kube.Verb]string{kube.VerbGet: "GET", kube.VerbList: "GET", kube.VerbCreate: "POST", kube.VerbUpdate: "PUT", kube.VerbPatch: "PATCH", kube.VerbDelete: "DELETE"}
	codes   = map[kube.Error]string{
		kube.ErrForbidden: "403", kube.ErrNotFound: "404", kube.ErrAlreadyExists: "409", kube.ErrConflict: "409", kube.ErrInvalid: "422",
		kube.ErrTooManyRequests: "429", kube.ErrInternal: "500", kube.ErrUnavailable: "503", kube.ErrTimeout: "504",
	}
)

func codeOf(verb kube.Verb, err error) string {
	switch reason, _ := errors.AsType[kube.Error](err); {
	case err == nil && verb == kube.VerbCreate:
		return "201"
	case err == nil:
		return "200"
	case codes[reason] != "":
		return codes[reason]
	default:
		return "<error>" // client-go's label for a call with no HTTP status
	}
}

// Loop names a controller as controller-runtime's builder does, after its kind.
func (p *process) Loop(l manager.Loop) manager.LoopMeter {
	base := "main"
	if l.For != nil {
		base = strings.ToLower(l.For.Name)
	}
	name := base
	for n := 2; slices.ContainsFunc(p.loops, func(other *loop) bool { return other.name == name }); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	p.loops = append(p.loops, &loop{Loop: l, name: name, reconcileTime: newHistogram(reconcileTime), queueTime: newHistogram(queueTime), workTime: newHistogram(workTime)})
	return p.loops[len(p.loops)-1]
}

// loop holds the metrics of one queue and its workers.
type loop struct {
	manager.Loop
	name                               string
	outcomes                           [manager.Outcomes]float64
	adds, retries                      float64
	reconcileTime, queueTime, workTime histogram
}

func (l *loop) Added()                     { l.adds++ }
func (l *loop) Delayed()                   { l.retries++ }
func (l *loop) Taken(waited time.Duration) { l.queueTime.observe(waited) }

func (l *loop) Reconciled(took time.Duration, o manager.Outcome) {
	l.outcomes[o]++
	l.reconcileTime.observe(took)
	l.workTime.observe(took)
}

func (l *loop) failed() float64 {
	return l.outcomes[manager.Failed] + l.outcomes[manager.FailedTerminally]
}

// runningAges returns the sum and the maximum of the ages of the running
// reconciles, in seconds.
func (l *loop) runningAges(now sim.Time) (all, oldest float64) {
	for _, began := range l.Busy() {
		age := (now - began).Seconds()
		all, oldest = all+age, max(oldest, age)
	}
	return all, oldest
}

type histogram struct {
	family *record.Family
	counts []float64 // per bucket, not cumulative; the last bucket is +Inf
	sum    float64
}

func newHistogram(f *record.Family) histogram {
	return histogram{family: f, counts: make([]float64, len(f.Buckets)+1)}
}

func (h *histogram) observe(d time.Duration) {
	i, _ := slices.BinarySearch(h.family.Buckets, d.Seconds())
	h.counts[i]++
	h.sum += d.Seconds()
}

// cumulative appends the count at or below each bound.
func (h *histogram) cumulative(values []float64) []float64 {
	total := 0.0
	for _, n := range h.counts {
		total += n
		values = append(values, total)
	}
	return values
}
