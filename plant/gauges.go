package plant

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/sim/decl"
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
	if p.meter == nil {
		p.meter = sensor.NewMeter(p.server.Kernel, p.config.CPU)
		p.Traffic.Measure(p.meter)
	}
	return metrics{p}
}

type metrics struct{ *Plant }

func (m metrics) Read(ctx *client.Context) (api.Usage, error) {
	batch, err := m.meter.Latest()
	if err == nil {
		ctx.Gauged("CPU", decl.Percent, 100*batch.Mean, 100*m.Traffic.Utilization, ctx.Now()-batch.Taken)
		m.SawCPU(batch.Mean)
	}
	return batch.Usage, err
}
