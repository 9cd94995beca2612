package trial

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/loops"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/podnet"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/process"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// Program is a test's function, and the Pods that run it.
type Program struct {
	Name     string
	Selector map[string]string
	Run      func(context.Context, *Container) error
}

// longestLoad bounds how long a program takes to begin. Programs that all began at one instant would poll in step,
// which real ones never do, and that would hide the races between them.
const longestLoad = time.Second

// guests is a world's [loops.Guests].
type guests struct {
	*world
	// programs are those that a container runs if it starts now.
	programs []Program
	pods     []*guestPod
	random   *rand.Rand
}

func (g *guests) loadTime() time.Duration {
	random := g.random
	if g.kernel.Shuffling() {
		// The shuffle's stream is the same throughout an instant, so alone it would start all of a StatefulSet's programs in step.
		random = rand.New(rand.NewPCG(g.kernel.Shuffled().Uint64(), random.Uint64()))
	}
	return time.Duration(random.Int64N(longestLoad.Milliseconds())) * time.Millisecond
}

func (g *guests) programFor(pod *kube.Object) *Program {
	if i := slices.IndexFunc(g.programs, func(p Program) bool { return podnet.HasLabels(pod, p.Selector) }); i >= 0 {
		return &g.programs[i]
	}
	return nil
}

func (g *guests) RunsIn(pod *kube.Object) bool { return g.programFor(pod) != nil }

func (g *guests) Admit(site *loops.Site) loops.Guest {
	p := &guestPod{guests: g, site: site, program: g.programFor(site.Pod())}
	p.sigkill = g.kernel.NewTimer(p.kill)
	g.pods = append(g.pods, p)
	return p
}

func (g *guests) VolumeChanged(v *storage.Volume) {
	if g.database != nil {
		g.database.VolumeChanged(v)
	}
}

func (g *guests) nodeChanged(node string) {
	for _, p := range g.pods {
		switch kubelet := p.site.Kubelet(); {
		case p.running == nil || kubelet.Node() != node:
		case kubelet.Alive():
			p.running.SetCut(kubelet.Silent())
		default: // even one that was already stopping
			p.kill()
		}
	}
}

// guestPod is one Pod that runs a program, across the restarts of its container.
type guestPod struct {
	*guests
	site    *loops.Site
	program *Program
	// actor names the program in a recording, and as the author of a write.
	actor string
	// running is nil while the container is not.
	running *process.Program
	failing [len(api.ProbeTypes)]bool
	// stopping means that the program has been told to stop, and sigkill ends its grace period.
	stopping bool
	sigkill  *sim.Timer
	// postgres is nil until the program asks for it.
	postgres *postgres.Server
}

// Container is one run of a program, as the program sees it.
type Container struct {
	*process.Program
	Pod   *corev1.Pod
	owner *guestPod
}

func (p *guestPod) Boot() {
	p.kill()
	pod, kubelet := p.site.Pod(), p.site.Kubelet()
	p.program = cmp.Or(p.programFor(pod), p.program)
	p.actor = p.program.Name + " in " + pod.Name
	p.failing = [len(api.ProbeTypes)]bool{api.Readiness: true}
	run, c := p.program.Run, &Container{Pod: p.server.Object(pod).(*corev1.Pod), owner: p}
	c.Pod.Status.PodIP = p.site.IP() // the kubelet may not have reported it yet
	p.running = p.managers.StartProgram(process.ProgramSpec{
		Name: p.actor, Pod: pod, Node: kubelet.Node(), IP: c.Pod.Status.PodIP, Observer: bystander{},
		Run:    func(ctx context.Context, _ *process.Program) error { return run(ctx, c) },
		Exited: p.exited, Delay: p.loadTime(),
	})
	c.Program = p.running
	p.running.SetCut(kubelet.Silent())
}

func (p *guestPod) exited(err error) {
	if !p.stopping {
		p.site.Exit(err)
	}
	p.kill()
}

// Halt gives a program that is stopped cleanly its Pod's grace period.
func (p *guestPod) Halt(clean bool) {
	if !clean || p.running == nil {
		p.kill()
		return
	}
	p.running.Terminate()
	p.stopping = true
	p.sigkill.After(p.site.Grace())
}

func (p *guestPod) Stopping() bool { return p.stopping }

func (p *guestPod) kill() {
	p.sigkill.Stop()
	if p.running == nil {
		return
	}
	p.running.Kill()
	p.running = nil
	if p.postgres != nil {
		p.postgres.Kill()
	}
	if p.stopping {
		p.stopping = false
		p.site.Kubelet().Stopped()
	}
}

func (p *guestPod) Leave() {
	p.kill()
	if p.postgres != nil {
		p.postgres.Leave()
	}
	p.pods = slices.DeleteFunc(p.pods, func(other *guestPod) bool { return other == p })
}

func (p *guestPod) Passes(probe api.ProbeType) bool { return !p.failing[probe] }

// SetProbe sets the result of one of the Pod's probes.
func (c *Container) SetProbe(probe api.ProbeType, passes bool) {
	c.Post(func() {
		c.owner.failing[probe] = !passes
		c.owner.site.Kubelet().Reprobe()
	})
}

var errNoDatabase = errors.New("the scenario has no Database: give it one, with the name of the Service that clients write through")

// Postgres returns the Pod's instance, whose data is on one of its volumes.
func (c *Container) Postgres(ctx context.Context, volume string) (*postgres.Server, error) {
	var server *postgres.Server
	p := c.owner
	err := c.Do(ctx, "", func(done func(error)) {
		disk, err := p.site.Volume(volume)
		if p.database == nil {
			err = errNoDatabase
		}
		if err != nil {
			p.kernel.Halt(&fatalError{Starts, err.Error()})
		} else if p.postgres == nil {
			p.postgres = p.database.Attach(p.site.Kubelet(), p.site.Pod().Meta, disk)
		}
		server = p.postgres
		done(err)
	})
	if err != nil {
		return nil, err
	}
	return server, nil
}
