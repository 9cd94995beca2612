package plant

import (
	"errors"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/linear"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// Sensor names one.
type Sensor string

// The sensors.
const (
	ReadySensor  Sensor = "ready"
	DiskSensor   Sensor = "disk"
	HealthSensor Sensor = "health"
	CPUSensor    Sensor = "cpu"
	OutputSensor Sensor = linear.SensorName
)

var errSensorOut = errors.New("the probe fails")

// Senses are one controller's sensors, and its way to the instances. They
// outlast its crashes.
type Senses struct {
	plant  *Plant
	agents postgres.Agents
	disks  *sensor.Rounds[api.Disk]
	pulses *sensor.Rounds[api.Pulse]

	diskOut, healthOut outage
}

type outage struct {
	until  sim.Time
	silent bool
	cause  sim.Cause
}

// Senses returns a controller's. Only the subject's can be partitioned off.
func (p *Plant) Senses(subject bool) *Senses {
	s := &Senses{plant: p}
	if p.Postgres == nil {
		return s
	}
	k := p.server.Kernel
	if s.agents = (postgres.Agents{Fleet: p.Postgres, Blind: s.blind}); subject {
		s.agents.From = network.Controller
	}
	s.disks = sensor.NewRounds[api.Disk](k, string(DiskSensor), p.config.Disk)
	s.disks.Out = func() bool { return k.Now() < s.diskOut.until }
	s.pulses = sensor.NewRounds[api.Pulse](k, string(HealthSensor), p.config.Health)
	noise := k.Stream("sensor/disk/noise")
	for _, c := range p.Postgres.Clusters {
		s.disks.Add(c.Key(), sensor.Blur(k, noise, p.config.Disk, c.Disks))
		s.pulses.Add(c.Key(), func() []api.Pulse { return s.agents.Pulses(c) })
	}
	s.pulses.Out = func() bool { return k.Now() < s.healthOut.until }
	s.pulses.Cause = func(before, after []api.Pulse) sim.Cause {
		for _, pulse := range slices.Concat(before, after) {
			if !slices.Contains(before, pulse) || !slices.Contains(after, pulse) {
				return s.agents.LastCause(pulse.Instance)
			}
		}
		return 0
	}
	return s
}

// Fail puts a sensor out for a time. If it is silent, a question waits for its
// timeout; otherwise it fails at once. It reports false if there is no such sensor running.
func (s *Senses) Fail(which Sensor, silent bool, d time.Duration) bool {
	k := s.plant.server.Kernel
	switch which {
	case ReadySensor:
		if s.plant.ready == nil {
			return false
		}
		s.plant.ready.Fail(d)
	case CPUSensor:
		if s.plant.meters == nil {
			return false
		}
		for _, key := range s.plant.Clusters {
			s.plant.meters[key].Fail(d)
		}
	case OutputSensor:
		s.plant.wiring.Fail(d)
	case DiskSensor:
		s.diskOut = outage{max(s.diskOut.until, k.Later(d)), silent, k.Cause()}
	case HealthSensor:
		s.healthOut = outage{max(s.healthOut.until, k.Later(d)), silent, k.Cause()}
	}
	return true
}

func (s *Senses) blind(disk bool) error {
	o := s.healthOut
	if disk {
		o = s.diskOut
	}
	switch {
	case s.plant.server.Kernel.Now() >= o.until:
		return nil
	case o.silent:
		return client.SilenceError{Cause: o.cause}
	default:
		return errSensorOut
	}
}

// Ready returns the sensor that counts ready Pods.
func (s *Senses) Ready() api.Sensor { return s.plant.readySensor() }

func (p *Plant) readySensor() *sensor.Sensor {
	if p.ready == nil {
		p.ready = sensor.New(p.server.Kernel, p.server.Recorder, string(ReadySensor), p.config.Ready)
		p.Census.Follow(func(t *Tally) { p.ready.Set(t.Cluster, t.UID, float64(t.Ready)) })
	}
	return p.ready
}

// Database returns the way to the instances, or nil.
func (s *Senses) Database() api.Database {
	if s.plant.Postgres == nil {
		return nil
	}
	return database{&s.agents, s}
}

type database struct {
	*postgres.Agents
	senses *Senses
}

func (d database) Disks(of func(kube.Key) bool, receive func(api.Sample[api.Disk])) (stop func()) {
	return d.senses.disks.Listen(of, receive)
}

func (d database) Pulses(of func(kube.Key) bool, receive func(api.Sample[api.Pulse])) (stop func()) {
	return d.senses.pulses.Listen(of, receive)
}

// Cloud returns a client of the cloud.
func (s *Senses) Cloud(options api.CloudOptions) api.Cloud { return s.plant.Cloud.Client(options) }
