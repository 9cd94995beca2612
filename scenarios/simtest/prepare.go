package simtest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime/schema"
	builtin "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loopsim/loopsim/scenarios/explore"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/process"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/rbac"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/state"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/trial"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/webhooks"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// silence gives the library a logger, unless it has one. Until it does, it keeps each that is derived from it for ever.
var silence = sync.OnceFunc(func() { log.SetLogger(logr.New(log.NullLogSink{})) })

// ballast paces the collector, which in a test's small heap would take a third of a trial's time.
// It is never touched, so it takes no real memory.
var ballast = sync.OnceValue(func() []byte { return make([]byte, 16<<20) })

// prepare checks a scenario, and reads its files. A file to replay takes the place of its faults.
func (s *Scenario) prepare(name, replay string) (*experiment, error) {
	silence()
	ballast()
	plan, err := s.plan(name)
	if err != nil {
		return nil, fmt.Errorf("simtest: %w", err)
	}
	e := &experiment{plan: plan, settle: cmp.Or(s.Settle, explore.Settle), parallel: s.Parallel}
	if err := e.read(s, replay); err != nil {
		return nil, fmt.Errorf("simtest: %w", err)
	}
	if e.harness.Nodes.NoScheduler && len(plan.Programs) > 0 {
		return nil, errors.New("simtest: with scheduleTime: never no Pod starts, so no program can run: remove one or the other")
	}
	return e, nil
}

func (s *Scenario) plan(name string) (*trial.Plan, error) {
	if s.Setup == nil {
		return nil, errors.New("the scenario has no Setup: give it a function that makes the reconciler and calls its SetupWithManager")
	}
	if min(s.Duration, s.Settle, s.Latency, s.PodStart, s.Patience) < 0 {
		return nil, errors.New("one of Duration, Settle, Latency, PodStart and Patience is negative: leave it at zero for its default")
	}
	p := &trial.Plan{
		Name: name, Objects: s.Objects, Skip: s.Skip, Before: s.BeforeTrial,
		Quiet: max(min(explore.Quiet, cmp.Or(s.Settle, explore.Settle)/2), time.Millisecond), Patience: max(cmp.Or(s.Patience, 10*time.Second), time.Millisecond),
	}
	var err error
	if p.Kinds, err = s.registry(); err != nil {
		return nil, err
	}
	if p.Policy, err = rbac.Read(s.RBAC); err != nil {
		return nil, fmt.Errorf("RBAC: %w", err)
	}
	if p.Webhooks, err = webhooks.Read(s.Webhooks); err != nil {
		return nil, fmt.Errorf("in Webhooks: %w", err)
	}
	return p, errors.Join(s.addProcesses(p), s.addPrograms(p), s.addAllowances(p), s.addSteps(p), s.addInvariants(p))
}

var processName = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

func (s *Scenario) addProcesses(p *trial.Plan) error {
	for i, given := range slices.Concat([]Process{{cmp.Or(s.name, trial.Lane), s.Setup, s.ManagerOptions}}, s.Processes) {
		if given.Setup == nil || !processName.MatchString(given.Name) || slices.Contains(append(p.ProcessNames(), record.User, record.World), given.Name) {
			return fmt.Errorf("in Processes, number %d needs a Setup, and a Name of its own in lower-case letters, digits and hyphens", i)
		}
		d := process.Deployment{Name: given.Name, Setup: given.Setup, Options: given.ManagerOptions}
		if err := d.Check(); err != nil {
			return err
		}
		p.Deployments = append(p.Deployments, d)
	}
	for _, f := range s.Faults {
		if name, named := f.options["process"]; named && !slices.Contains(p.ProcessNames(), name) {
			return fmt.Errorf("in Faults, there is no process %q: %s", name, decl.Suggest(name, p.ProcessNames()))
		}
	}
	return nil
}

func (s *Scenario) addAllowances(p *trial.Plan) error {
	for _, text := range s.Ignore {
		rule := state.ParseRule(text)
		if rule == (state.Rule{}) {
			return fmt.Errorf("%q in Ignore would ignore everything: name a kind or a field, or use Skip", text)
		}
		p.Ignore = append(p.Ignore, rule)
	}
	for _, pattern := range s.Interchangeable {
		if strings.Index(pattern, "*") != len(pattern)-1 || len(pattern) < 2 {
			return fmt.Errorf(`%q in Interchangeable is no pattern: write a name with * in place of its last number, such as "db-*"`, pattern)
		}
	}
	p.Interchangeable = s.Interchangeable
	return nil
}

func (s *Scenario) registry() (*apiserver.Registry, error) {
	scheme := cmp.Or(s.Scheme, s.ManagerOptions.Scheme, builtin.Scheme)
	definitions, err := apiserver.ReadDefinitions(s.CRDs)
	if err != nil {
		return nil, fmt.Errorf("CRDs: %w", err)
	}
	var unscoped []schema.GroupKind
	for i, obj := range s.ClusterScoped {
		gvk, err := apiutil.GVKForObject(obj, scheme)
		if err != nil {
			return nil, fmt.Errorf("in ClusterScoped, number %d: %w: add its package to Scheme", i+1, err)
		}
		unscoped = append(unscoped, gvk.GroupKind())
	}
	kinds := apiserver.NewRegistry(scheme, definitions, unscoped)
	for i, obj := range s.Objects {
		if obj == nil {
			return nil, fmt.Errorf("in Objects, number %d is nil: remove it", i+1)
		}
		if _, err := kinds.Of(obj); err != nil {
			return nil, fmt.Errorf("in Objects, number %d: %w: add its package to Scheme, or its definition to CRDs", i+1, err)
		}
	}
	return kinds, nil
}

func (s *Scenario) addSteps(p *trial.Plan) error {
	for i, step := range s.Steps {
		if step.Do == nil || step.At < 0 {
			return fmt.Errorf("in Steps, number %d needs a Do, and an At that is not negative", i+1)
		}
		step.Name = cmp.Or(step.Name, fmt.Sprintf("step %d", i+1))
		p.Steps = append(p.Steps, trial.Step(step))
	}
	slices.SortStableFunc(p.Steps, func(a, b trial.Step) int { return cmp.Compare(a.At, b.At) })
	return nil
}

// read fills in the delays and the faults. Those given in Go are read as a file too, so both mean the same.
func (e *experiment) read(s *Scenario, replay string) error {
	file, faults := s.File, s.Faults
	if replay != "" {
		file, faults = replay, nil
	}
	e.setDefaults(s)
	if len(faults) == 0 && len(s.WatchDelays) == 0 && file == "" {
		return nil
	}
	var own []*apiserver.Kind
	for _, obj := range s.Objects {
		k, _ := e.plan.Kinds.Of(obj) // each has been checked
		own = append(own, k)
	}
	var data []byte
	if file != "" {
		var err error
		if data, err = os.ReadFile(file); err != nil {
			return err
		}
	}
	parse := func(kinds []*kube.Kind) error {
		e.setDefaults(s)
		if err := e.harness.Read("Scenario", []byte(e.text(s, faults)), kinds); err != nil || file == "" {
			return inGoTerms(err)
		}
		return e.harness.Read(file, s.withOwnName(data), kinds)
	}
	// Listing every kind takes longer than a short trial. The objects' own kinds come first in that list, and are often enough.
	few := []*kube.Kind{}
	for _, k := range own {
		if !slices.Contains(few, &k.Kind) {
			few = append(few, &k.Kind)
		}
	}
	if parse(few) == nil || parse(e.faultKinds(own)) == nil {
		return nil
	}
	// A fault may name an unstructured kind, of which nothing is known until the reconciler uses it.
	e.setDefaults(s)
	return parse(e.faultKinds(slices.Concat(own, e.calm().Run().Used())))
}

// faultKinds returns the kinds that a fault can name, given those that are in use.
func (e *experiment) faultKinds(used []*apiserver.Kind) []*kube.Kind {
	return append(e.plan.Kinds.Named(used), manager.LeaderLease, process.Programs)
}

// inGoTerms places each problem by its field and its text, since the user has never seen the lines that were read.
func inGoTerms(err error) error {
	problems, _ := errors.AsType[spec.Problems](err)
	for i := range problems {
		p := &problems[i]
		text, isFault := strings.CutPrefix(strings.TrimSpace(p.Source), "- ")
		p.File, p.Line = "Scenario's "+text, 0
		if isFault {
			p.File = "Scenario.Faults, in " + text
		}
	}
	return err
}

func (e *experiment) setDefaults(s *Scenario) {
	e.harness = spec.Harness{}
	h := &e.harness
	h.Seed, h.Duration = cmp.Or(s.Seed, 1), s.Duration
	h.API = kube.Config{Latency: sim.Fixed(cmp.Or(s.Latency, defaultLatency))}
	decl.SetDefaults(h.Nodes.Fields())
	h.Nodes.PodStart, h.Nodes.NoScheduler, h.Nodes.MissingImages = sim.Fixed(cmp.Or(s.PodStart, 5*time.Second)), s.APIOnly, nil
	if s.Duration > 0 {
		return
	}
	for _, step := range s.Steps {
		h.Duration = max(h.Duration, step.At)
	}
	for _, f := range s.Faults {
		h.Duration = max(h.Duration, f.at+f.lasts)
	}
	if s.Database != nil { // it must be set up before a fault is of interest, and fail over before a second one is
		h.Duration += 3 * time.Minute
	} else {
		h.Duration += 30 * time.Second
	}
}

func (e *experiment) text(s *Scenario, faults []Fault) string {
	var b strings.Builder
	fmt.Fprintf(&b, "api:\n  latency: %s\n", e.harness.API.Latency.Min)
	for i, d := range s.WatchDelays {
		if i == 0 {
			b.WriteString("  watchDelay:\n")
		}
		fmt.Fprintf(&b, "    %q: %s\n", cmp.Or(d.Kind, "default"), d.Delay)
	}
	for i, f := range faults {
		if i == 0 {
			b.WriteString("timeline:\n")
		}
		fmt.Fprintf(&b, "  - %s\n", f)
	}
	return b.String()
}
