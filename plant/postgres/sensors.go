package postgres

import (
	"errors"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

const diskSensor, healthSensor = "disk", "health"

var errSensorOut = errors.New("the probe fails")

// controllerAccess is what one controller gets of the databases: the agents, and the sensors for its collectors. It
// implements [api.Database].
type controllerAccess struct {
	Agents
	kernel *sim.Kernel
	disks  *sensor.Rounds[api.Disk]
	pulses *sensor.Rounds[api.HealthSummary]

	diskOut, healthOut sensorOutage
}

type sensorOutage struct {
	until  sim.Time
	silent bool
	cause  sim.Cause
}

func offer(of *plant.ControllerView) any {
	k, fleet, options := of.Plant.Server.Kernel, FleetOf(of.Plant), plant.OptionsOf[Options](of.Plant.Config)
	s := &controllerAccess{kernel: k}
	s.Agents = Agents{Fleet: fleet, ProbeError: s.probeError}
	if of.UnderTest { // only the controller under test can be partitioned
		s.From = network.Controller
	}
	s.disks = sensor.NewRounds[api.Disk](k, diskSensor, options.Disk)
	s.disks.Out = func() bool { return k.Now() < s.diskOut.until }
	s.pulses = sensor.NewRounds[api.HealthSummary](k, healthSensor, options.Health)
	s.pulses.Out = func() bool { return k.Now() < s.healthOut.until }
	noise := k.Stream("sensor/disk/noise")
	for _, c := range fleet.Clusters {
		s.disks.Add(c.Key(), sensor.WithWindowAndNoise(k, noise, options.Disk, c.appendDisks))
		s.pulses.Add(c.Key(), func(buffer []api.HealthSummary) []api.HealthSummary { return s.appendPulses(buffer, c) })
	}
	s.pulses.Cause = func(before, after []api.HealthSummary) sim.Cause {
		for _, pulse := range slices.Concat(before, after) {
			if !slices.Contains(before, pulse) || !slices.Contains(after, pulse) {
				return s.LastCause(pulse.Instance)
			}
		}
		return 0
	}
	return s
}

func (s *controllerAccess) outage(disk bool) *sensorOutage {
	if disk {
		return &s.diskOut
	}
	return &s.healthOut
}

func failableSensor(name string) plant.Sensor {
	return plant.Sensor{Name: name, Fail: func(of *plant.ControllerView, silent bool, d time.Duration) bool {
		s := of.Of(api.DatabasePart).(*controllerAccess)
		o := s.outage(name == diskSensor)
		*o = sensorOutage{max(o.until, s.kernel.Later(d)), silent, s.kernel.Cause()}
		return true
	}}
}

func (s *controllerAccess) probeError(disk bool) error {
	switch o := s.outage(disk); {
	case s.kernel.Now() >= o.until:
		return nil
	case o.silent:
		return client.SilenceError{Cause: o.cause}
	default:
		return errSensorOut
	}
}

var _ api.Database = (*controllerAccess)(nil)

func (s *controllerAccess) Disks(of func(kube.Key) bool, receive func(api.Sample[api.Disk])) (stop func()) {
	return s.disks.Listen(of, receive)
}

func (s *controllerAccess) HealthSamples(of func(kube.Key) bool, receive func(api.Sample[api.HealthSummary])) (stop func()) {
	return s.pulses.Listen(of, receive)
}

// AgentsOf returns a controller's client for the agents.
func AgentsOf(of *plant.ControllerView) *Agents {
	return &of.Of(api.DatabasePart).(*controllerAccess).Agents
}
