package catalog

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// disturbance is the options that the actions on Pods and nodes share.
type disturbance struct {
	onClusters
	target string
	count  int
	lasts  time.Duration
}

var roles = []string{plant.Primary, plant.Replica, plant.Random}

func (d *disturbance) declare(byDefault, targetDoc string, more ...decl.Field) decl.Type {
	target := decl.Type{Name: "a name, primary, replica or random", Scalar: &decl.Scalar{
		Syntax: decl.AnyText, Words: roles,
		Set: func(text string) (string, *decl.Problem) {
			d.target = strings.ToLower(strings.TrimSpace(text))
			return d.target, nil
		},
	}}
	return decl.Mapping(func() []decl.Field {
		return append([]decl.Field{
			decl.Option("target", target, byDefault, targetDoc+" The primary is the one that clients last wrote to or, with no database, the oldest Pod; replicas are taken newest first."),
			decl.Option("count", decl.Count(&d.count, 0, plant.MaxReplicas), "1", "How many, if the target is replica or random."),
		}, append(more, d.clustersField())...)
	}).Short("target").Checked(func() *decl.Problem {
		if d.count > 1 && d.target != plant.Replica && d.target != plant.Random {
			return &decl.Problem{Key: "count", What: "there is only one " + d.target, Cure: "remove count, or target replica or random"}
		}
		return nil
	})
}

func (d *disturbance) aim(s Stage) plant.Aim {
	return plant.Aim{Cluster: s.Cluster, Target: d.target, Count: d.count, Random: s.Random, Hits: s.Hits}
}

func (*disturbance) Part() record.Part { return record.AtPlant }

func (d *disturbance) Idle() bool { return d.count == 0 }

// named reports whether the target is one Pod or node, whatever the clusters.
func (d *disturbance) named() bool { return decl.Index(roles, d.target) < 0 }

// Check refuses a target that no Pod of this plant could ever have for a name.
func (d *disturbance) Check(c plant.Config) *decl.Problem {
	if decl.Index(roles, d.target) >= 0 || c.MayHavePod(d.target) {
		return nil
	}
	problem := &decl.Problem{Key: "target", What: fmt.Sprintf("this plant has no Pod %q", d.target)}
	if plant.IsNode(d.target) {
		problem.What = d.target + " is a node, and this action is for Pods"
	}
	problem.Cure = fmt.Sprintf("use primary, replica, random or a Pod's name, such as %s-0", c.Key(0).Name)
	if near := decl.Nearest(d.target, roles); near != "" {
		problem.Cure = "did you mean " + near + "?"
	}
	return problem
}

// pods words the target, and reports whether it is more than one.
func (d *disturbance) pods() (words string, many bool) {
	switch {
	case d.target == plant.Primary:
		return "the primary", false
	case d.target == plant.Replica && d.count == 1:
		return "a replica", false
	case d.target == plant.Replica:
		return record.Plural(d.count, "replica"), true
	case d.target == plant.Random && d.count == 1:
		return "a random Pod", false
	case d.target == plant.Random:
		return record.Plural(d.count, "random Pod"), true
	default:
		return d.target, false
	}
}

type deletePod struct{ disturbance }

func (a *deletePod) Type() decl.Type {
	return a.declare(plant.Random, "Which Pod.", decl.Option("for", span(&a.lasts), "", "How long the Pod stays Terminating, in place of plant.podStop."))
}

func (a *deletePod) Describe() string {
	what, many := a.pods()
	what += pick(many, " are deleted", " is deleted")
	if a.lasts > 0 {
		what += pick(many, ", and stay", ", and stays") + " Terminating" + lasting(a.lasts)
	}
	return what
}

func (a *deletePod) Apply(s Stage) { s.Plant.DeletePods(a.aim(s), a.lasts) }

type killPostgres struct{ disturbance }

func (a *killPostgres) Type() decl.Type {
	return a.declare(plant.Random, "In which Pod.", decl.Option("for", span(&a.lasts), "0s", "For how long it dies again each time it starts, which brings on the crash backoff."))
}

func (a *killPostgres) Describe() string {
	what, _ := a.pods()
	if what = "Postgres is killed in " + what; a.lasts > 0 {
		what += ", and keeps dying" + lasting(a.lasts)
	}
	return what
}

func (a *killPostgres) Apply(s Stage) { s.Plant.KillPostgres(a.aim(s), a.lasts) }

type failNode struct{ disturbance }

func (a *failNode) Type() decl.Type {
	return a.declare(plant.Random, "Which node (node-1, node-2 and so on), or the Pod whose node it is.", decl.Option("for", span(&a.lasts), "forever", "How long until the node is back."))
}

func (a *failNode) Check(c plant.Config) *decl.Problem {
	if !plant.IsNode(a.target) || c.MayHavePod(a.target) {
		return a.disturbance.Check(c)
	}
	last := c.Nodes.Count
	n, err := strconv.Atoi(strings.TrimPrefix(a.target, "node-"))
	if err == nil && n >= 1 && nodes.Name(n) == a.target && (last == nodes.Enough || n <= last) {
		return nil
	}
	cure := "use node-1, node-2 and so on"
	if last != nodes.Enough {
		cure = fmt.Sprintf("use node-1 to %s, or raise plant.nodes", nodes.Name(last))
	}
	return &decl.Problem{Key: "target", What: "this plant has no " + a.target, Cure: cure}
}

func (a *failNode) Describe() string {
	what, many := a.pods()
	switch {
	case plant.IsNode(a.target):
		what += " dies"
	case many:
		what = "the nodes of " + what + " die"
	default:
		what = "the node of " + what + " dies"
	}
	if a.lasts != sim.Never {
		what += "," + lasting(a.lasts)
	}
	return what
}

func (a *failNode) Apply(s Stage) { s.Plant.FailNodes(a.aim(s), a.lasts) }

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
