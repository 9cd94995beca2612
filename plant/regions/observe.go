package regions

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const remoteLag plant.Signal = 0

var signals = []decl.Signal{
	remoteLag: {Name: "remoteLag", Heading: "lag of the remote replica", Summed: true, Unit: "commits", Doc: "The commits that the remote replica has not received, and that promoting it now would lose. It is 0 while that is the primary."},
}

func observe(o *plant.Observer) any {
	fleet, missing := postgres.FleetOf(o.Plant), &plant.RampSum{Lane: o, Signal: remoteLag}
	stalled := &plant.Condition{
		Lane: o, IfOpen: record.Degrading, Describe: describeStalled,
		Template: record.Finding{Code: "remote-stalled", Name: "stalled remote replica", Harm: record.Drift, Signal: "remoteLag"},
		Holder: func(p *plant.Problem) record.Hold {
			v := fleet.Of(p.Cluster.Cluster).Remote()
			return record.Hold{Code: "remote-stalled", Holder: "the remote replica", Text: "the remote replica was not following (" + v.Problem + ")", Cause: v.Cause, Trouble: true}
		},
	}
	o.Plot(remoteLag, 0, 0)
	for _, c := range fleet.Clusters {
		if !o.Census.Observes(c.Key()) {
			continue
		}
		var term record.Point
		update := func() {
			v := c.Remote()
			missing.Set(&term, v.Missing)
			stalled.Set(o.Census.Named(c.Key()), v.Problem != "").SetState(v.Problem)
			condition := record.Condition{}
			if v.RegionDown {
				condition = record.Condition{State: "down", Phase: record.Halted, Health: record.Critical}
			}
			o.Recorder.Show(&postgres.RegionKind, postgres.RemoteRegion, condition)
		}
		c.Follow(update)
		update()
	}
	return nil
}

func describeStalled(p *plant.Problem, f *record.Finding) {
	if f.Open() {
		f.Detail = "has had no current remote replica since " + p.Lane.When(f.From)
	} else {
		f.Detail = fmt.Sprintf("had no current remote replica for %s", plant.Lasted(f))
	}
}
