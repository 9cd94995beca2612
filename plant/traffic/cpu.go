package traffic

import (
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// Options holds the options of the traffic, and of the CPU sensor.
type Options struct {
	Config
	CPU sensor.Config
}

// pipeline is each cluster's traffic, and the metrics pipeline that measures it. It is an [api.CPU].
type pipeline struct {
	byCluster map[kube.Key]*Traffic
	// meters is nil until a controller asks for the CPU.
	meters map[kube.Key]*sensor.Meter
	// onCPURead is called with the mean of each sample that a controller reads.
	onCPURead func(cluster kube.Key, mean float64)
}

func of(p *plant.Plant) *pipeline { return plant.Model[*pipeline](p) }

func build(p *plant.Plant) {
	m := &pipeline{byCluster: map[kube.Key]*Traffic{}, onCPURead: func(kube.Key, float64) {}}
	for _, key := range p.Clusters {
		m.byCluster[key] = New(p.Server.Kernel, &plant.OptionsOf[Options](p.Config).Config)
	}
	pods.Of(p).Pool.WatchContainers(func(c nodes.State) {
		if t := p.Census.Of(c.Cluster); t != nil {
			m.byCluster[t.Cluster].ContainerChanged(c)
		}
	})
	p.Add(m)
}

func offer(s *plant.ControllerView) any {
	p, m := s.Plant, of(s.Plant)
	if k := p.Server.Kernel; m.meters == nil {
		delays, noise := k.Stream("sensor/cpu/delay"), k.Stream("sensor/cpu/noise")
		m.meters = map[kube.Key]*sensor.Meter{}
		for _, key := range p.Clusters {
			m.meters[key] = sensor.NewMeter(k, plant.OptionsOf[Options](p.Config).CPU, delays, noise)
			m.byCluster[key].Measure(m.meters[key])
		}
	}
	return api.CPU(m)
}

func failSensor(s *plant.ControllerView, _ bool, d time.Duration) bool {
	meters := of(s.Plant).meters
	if meters == nil {
		return false
	}
	for _, key := range s.Plant.Clusters {
		meters[key].Fail(d)
	}
	return true
}

func (m *pipeline) Read(cluster kube.Key) (api.Usage, error) {
	usage, err := m.meters[cluster].Latest()
	usage.Cluster = cluster
	return usage, err
}

func (m *pipeline) Demand(cluster kube.Key) float64 {
	t := m.byCluster[cluster]
	return t.Rate / t.Config.Capacity
}

func (m *pipeline) ReportUsage(ctx *client.Context, sample api.Usage, millicores int64, pods int) {
	if pods > 0 {
		mean := float64(millicores) / float64(pods*api.Request)
		ctx.Gauged("CPU", "utilization", record.Reading{
			Value: 100 * mean, Truth: 100 * m.byCluster[sample.Cluster].Utilization, Age: record.Time(ctx.Now() - sample.Taken), Unit: decl.Percent,
		})
		m.onCPURead(sample.Cluster, mean)
	}
}
