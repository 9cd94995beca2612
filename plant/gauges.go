package plant

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// Linear returns the transfer function's sensor and actuator, or nil.
func (s *Senses) Linear() api.Linear {
	if s.plant.wiring == nil {
		return nil
	}
	return s.plant.wiring
}

// CPU returns the metrics pipeline, or nil if there is no traffic.
func (s *Senses) CPU() api.CPU {
	p := s.plant
	if p.Traffic == nil {
		return nil
	}
	if k := p.server.Kernel; p.meters == nil {
		delays, noise := k.Stream("sensor/cpu/delay"), k.Stream("sensor/cpu/noise")
		p.meters = map[kube.Key]*sensor.Meter{}
		for _, key := range p.Clusters {
			p.meters[key] = sensor.NewMeter(k, p.config.CPU, delays, noise)
			p.Traffic[key].Measure(p.meters[key])
		}
	}
	return metrics{p}
}

type metrics struct{ *Plant }

func (m metrics) Read(cluster kube.Key) (api.Usage, error) {
	usage, err := m.meters[cluster].Latest()
	usage.Cluster = cluster
	return usage, err
}

func (m metrics) Believe(ctx *client.Context, sample api.Usage, millicores int64, pods int) {
	if pods > 0 {
		mean := float64(millicores) / float64(pods*api.Request)
		ctx.Gauged("CPU", "utilization", decl.Percent, 100*mean, 100*m.Traffic[sample.Cluster].Utilization, ctx.Now()-sample.Taken)
		m.SawCPU(sample.Cluster, mean)
	}
}
