package pods

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Disturbance is the options that the actions on Pods and nodes share.
type Disturbance struct {
	plant.OnClusters
	target string
	count  int
	Lasts  time.Duration
}

var roles = []string{Primary, Replica, Random}

// Declare returns the type of an action with these options and those in more.
func (d *Disturbance) Declare(byDefault, targetDoc string, more ...decl.Field) decl.Type {
	target := decl.Type{Name: "a name, primary, replica or random", Scalar: &decl.Scalar{
		Syntax: decl.AnyText, Words: roles,
		Set: func(text string) (string, *decl.Problem) {
			d.target = NormalizeTarget(text)
			return d.target, nil
		},
	}}
	return decl.Mapping(func() []decl.Field {
		return append([]decl.Field{
			decl.Option("target", target, byDefault, targetDoc+" The primary is the one that clients last wrote to or, with no database, the oldest Pod; replicas are taken newest first."),
			decl.Option("count", decl.Count(&d.count, 0, api.MaxReplicas), "1", "How many Pods, if the target is replica or random."),
		}, append(more, d.ClustersField())...)
	}).Short("target").Checked(func() *decl.Problem {
		if d.count > 1 && d.target != Replica && d.target != Random && !isLabel(d.target) {
			return &decl.Problem{Key: "count", What: "there is only one " + d.target, Hint: "remove count, or target replica or random"}
		}
		return nil
	})
}

// NormalizeTarget returns a target in its usual form. Only labels are case-sensitive.
func NormalizeTarget(text string) string {
	if isLabel(text) {
		return strings.TrimSpace(text)
	}
	return strings.ToLower(strings.TrimSpace(text))
}

// Aim returns the selection of Pods that the disturbance affects on a stage.
func (d *Disturbance) Aim(s plant.Stage) Aim {
	return Aim{Cluster: s.Cluster, Target: d.target, Count: d.count, Random: s.Random, Hits: s.Hits}
}

// Target returns the target as it was given.
func (d *Disturbance) Target() string { return d.target }

// Part says which part of the control loop the action disturbs.
func (*Disturbance) Part() record.Part { return record.AtPlant }

// Idle reports whether the count is zero, so that the action affects nothing.
func (d *Disturbance) Idle() bool { return d.count == 0 }

// Named reports whether the target is one Pod or node, whatever the clusters.
func (d *Disturbance) Named() bool { return decl.Index(roles, d.target) < 0 }

// Check rejects a target that cannot be the name of any Pod in this plant.
func (d *Disturbance) Check(c plant.Config) *decl.Problem {
	if decl.Index(roles, d.target) >= 0 || c.MayHavePod(d.target) {
		return nil
	}
	problem := &decl.Problem{Key: "target", What: fmt.Sprintf("this plant has no Pod %q", d.target)}
	if IsNode(d.target) {
		problem.What = d.target + " is a node, and this action is for Pods"
	}
	problem.Hint = fmt.Sprintf("use primary, replica, random or a Pod's name, such as %s-0", c.Key(0).Name)
	if near := decl.Nearest(d.target, roles); near != "" {
		problem.Hint = "did you mean " + near + "?"
	}
	return problem
}

// Words describes the target, and reports whether it is plural.
func (d *Disturbance) Words() (words string, many bool) {
	switch {
	case d.target == Primary:
		return "the primary", false
	case d.target == Replica && d.count == 1:
		return "a replica", false
	case d.target == Replica:
		return record.Plural(d.count, "replica"), true
	case d.target == Random && d.count == 1:
		return "a random Pod", false
	case d.target == Random:
		return record.Plural(d.count, "random Pod"), true
	case isLabel(d.target) && d.count == 1:
		return "a Pod with " + d.target, false
	case isLabel(d.target):
		return record.Plural(d.count, "Pod") + " with " + d.target, true
	default:
		return d.target, false
	}
}

// anyPods is embedded by the actions that work on a real reconciler's Pods too.
type anyPods struct{ Disturbance }

func (*anyPods) Among([]*kube.Kind) {}

type deletePod struct{ anyPods }

func (a *deletePod) Type() decl.Type {
	return a.Declare(Random, "Which Pod.", decl.Option("for", plant.Span(&a.Lasts), "", "How long the Pod stays Terminating. It overrides plant.podStop."))
}

func (a *deletePod) Describe() string {
	what, many := a.Words()
	what += plant.Either(many, " are deleted", " is deleted")
	if a.Lasts > 0 {
		what += plant.Either(many, ", and stay", ", and stays") + " Terminating" + plant.Lasting(a.Lasts)
	}
	return what
}

func (a *deletePod) Apply(s plant.Stage) { Of(s.Plant).DeletePods(a.Aim(s), a.Lasts) }

type killPostgres struct{ anyPods }

func (a *killPostgres) Type() decl.Type {
	return a.Declare(Random, "Which Pod.", decl.Option("for", plant.Span(&a.Lasts), "0s", "For this long, Postgres dies again each time it starts, which triggers the crash backoff."))
}

func (a *killPostgres) Describe() string {
	what, _ := a.Words()
	what = "Postgres is killed in " + what
	if a.Lasts > 0 {
		what += ", and keeps dying" + plant.Lasting(a.Lasts)
	}
	return what
}

func (a *killPostgres) Apply(s plant.Stage) {
	Of(s.Plant).Kill(Of(s.Plant).Postgres, a.Aim(s), a.Lasts)
}

// crashPod is killPostgres for a Pod that may run anything.
type crashPod struct{ anyPods }

func (a *crashPod) Type() decl.Type {
	return a.Declare(Random, "Which Pod.", decl.Option("for", plant.Span(&a.Lasts), "0s", "For this long, the container crashes again each time it starts, which triggers the crash backoff."))
}

func (a *crashPod) Describe() string {
	what, many := a.Words()
	what += plant.Either(many, " crash", " crashes")
	if a.Lasts > 0 {
		what += ", again at each start" + plant.Lasting(a.Lasts)
	}
	return what
}

func (a *crashPod) Apply(s plant.Stage) { Of(s.Plant).Kill(Of(s.Plant).Pool, a.Aim(s), a.Lasts) }

type failNode struct{ anyPods }

func (a *failNode) Type() decl.Type {
	return a.Declare(Random, "Which node (node-1, node-2 and so on), or the Pod whose node it is.", decl.Option("for", plant.Span(&a.Lasts), "forever", "How long until the node is back."))
}

func (a *failNode) Check(c plant.Config) *decl.Problem {
	if !IsNode(a.target) || c.MayHavePod(a.target) {
		return a.Disturbance.Check(c)
	}
	last := plant.OptionsOf[Options](&c).Nodes.Count
	n, err := strconv.Atoi(strings.TrimPrefix(a.target, "node-"))
	if err == nil && n >= 1 && nodes.Name(n) == a.target && (last == nodes.Enough || n <= last) {
		return nil
	}
	hint := "use node-1, node-2 and so on"
	if last != nodes.Enough {
		hint = fmt.Sprintf("use node-1 to %s, or raise plant.nodes", nodes.Name(last))
	}
	return &decl.Problem{Key: "target", What: "this plant has no " + a.target, Hint: hint}
}

func (a *failNode) Describe() string {
	what, many := a.Words()
	switch {
	case IsNode(a.target):
		what += " dies"
	case many:
		what = "the nodes of " + what + " die"
	default:
		what = "the node of " + what + " dies"
	}
	if a.Lasts != sim.Never {
		what += "," + plant.Lasting(a.Lasts)
	}
	return what
}

func (a *failNode) Apply(s plant.Stage) { Of(s.Plant).FailNodes(a.Aim(s), a.Lasts) }

// CheckTarget refuses a name that no Pod, node or zone of a plant could have.
func CheckTarget(c plant.Config, target string) *decl.Problem {
	if !IsZone(target) || c.MayHavePod(target) {
		return (&failNode{anyPods{Disturbance{target: target}}}).Check(c)
	}
	last := plant.OptionsOf[Options](&c).Nodes.Zones
	for n := range last {
		if nodes.ZoneName(n+1) == target {
			return nil
		}
	}
	hint := "add plant.zones, such as 3"
	if last > 0 {
		hint = fmt.Sprintf("use zone-1 to %s, or raise plant.zones", nodes.ZoneName(last))
	}
	return &decl.Problem{Key: "target", What: "this plant has no " + target, Hint: hint}
}

// TargetWords describes one Pod, by its name or its role.
func TargetWords(target string) string {
	words, _ := (&Disturbance{target: target, count: 1}).Words()
	return words
}

// targets are the targets of the faults that a search draws, in the order of roles.
var targets = func() (all []*plant.FaultTarget) {
	for _, role := range roles {
		all = append(all, &plant.FaultTarget{Options: [][]string{{"target", role}}})
	}
	all[2].Simpler = all[:2]
	return all
}()

func drawTarget(random *rand.Rand, _ *plant.Shape) *plant.FaultTarget {
	return targets[random.IntN(len(targets))]
}
