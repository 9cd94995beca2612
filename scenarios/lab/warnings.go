package lab

import (
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Unfired warns about the timeline entries that had no effect in any lane. It returns nothing if lanes were left
// out or stopped early, since the entries might have had an effect there.
func Unfired(s *spec.Scenario, r *record.Recording) spec.Problems {
	if s.Partial || slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Stopped != "" }) {
		return nil
	}
	warnings := unevaluatedAlerts(s, r)
	for i := range s.Timeline {
		e := &s.Timeline[i]
		var total record.Firing
		for j := range r.Lanes {
			firing := r.Lanes[j].Firings[i]
			if firing.Count > 0 && firing.Absent != total.Absent { // a name is suspect only if no lane has it
				total.Absent = plant.Either(total.Count == 0, firing.Absent, "")
			}
			total.Count += firing.Count
			total.Hits += firing.Hits
		}
		idler, mayIdle := e.Action.(plant.Idler)
		switch {
		case e.When != nil && total.Count == 0:
			warnings = append(warnings, e.Warning("this entry never fired: no controller made that call", "check its verb, kind and nth against `loopsim run --trace`"))
		case e.Action != nil && total.Count > 0 && total.Hits == 0 && e.ActionName == "set":
			warnings = append(warnings, e.Warning("this edit was never applied: the API server was down until the end, a webhook refused it, or there was no cluster", "shorten the outage, or lengthen duration"))
		case e.Action != nil && total.Count > 0 && total.Hits == 0 && (!mayIdle || !idler.Idle()):
			warnings = append(warnings, e.Warning(e.ActionName+" never fired: there was nothing for it to affect in any lane",
				whyNoHit(s, r.Timeline[i].Part)))
		case total.Absent != "":
			warnings = append(warnings, e.Warning(e.ActionName+" left out "+total.Absent+", which did not exist at the time", "check the name against `loopsim run --trace`"))
		}
	}
	return warnings
}

// whyNoHit returns the hint for an entry that affected nothing. place is the part of the control loop that the
// entry disturbs.
func whyNoHit(s *spec.Scenario, place record.Part) string {
	const check = "check its kind or target, and that it comes before what it should affect"
	var spared []string
	for _, lane := range s.Lanes {
		for _, c := range lane.Alongside {
			if !slices.Contains(spared, c.Name) {
				spared = append(spared, c.Name)
			}
		}
	}
	if spared == nil || place != record.AtActuator && place != record.AtSensor {
		return check
	}
	return "faults in calls, events and watches do not affect the controllers alongside (" + decl.And(spared) + "): to affect one, make it a lane's controller; otherwise " + check
}

// unevaluatedAlerts warns about the alerts on a condition that no controller wrote in any lane.
func unevaluatedAlerts(s *spec.Scenario, r *record.Recording) (warnings spec.Problems) {
	for i, a := range r.Alerts {
		if a.Watch == record.OnCondition && !slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Alerts[i].Worst != "" }) {
			warnings = append(warnings, s.AlertWarning(i, "this alert could not fire: no controller wrote that condition", "use a controller that writes conditions, such as operator"))
		}
	}
	return warnings
}
