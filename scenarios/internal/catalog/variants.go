package catalog

import (
	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/controllers/runbook"
	"github.com/loopsim/loopsim/plant/api"
)

// Each of these type names stands for two designs. The plant decides which of them runs.

func openLoop() controllers.Design {
	return controllers.Variants{Design: new(controllers.OpenLoop), Part: api.LinearPart, Other: new(controllers.Feedforward)}
}

func watchdog() controllers.Design {
	onPods := new(controllers.Watchdog)
	return controllers.Variants{Design: onPods, Part: api.DatabasePart, Other: &runbook.Watchdog{OnPods: onPods}}
}

func edge() controllers.Design {
	onPods := new(controllers.Edge)
	return controllers.Variants{Design: onPods, Part: api.DatabasePart, Other: &runbook.Edge{OnPods: onPods}}
}
