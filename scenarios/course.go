package scenarios

import (
	"embed"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
)

// course is the lessons in teaching order, a chapter to a line.
var course = []string{
	"open-loop", "ephemeral-storage", "hard-coded-ip",
	"self-healing", "config-drift",
	"missed-event", "duplicate-event", "out-of-order", "controller-crash",
	"double-create", "expectations-expire",
	"coalescing", "backoff", "slow-sensor",
	"disk-fill", "resize-cooldown", "slot-fills-disk", "max-connections",
	"failover", "lagging-replica", "split-brain", "two-watchdogs", "crash-mid-failover",
	"major-upgrade", "torn-snapshot", "sensor-outage", "observed-generation", "full-stack",
	"thermostat", "dead-time", "windup", "sampling-interval", "hpa-delay", "hpa-flapping", "hpa-vs-pid", "cascade", "smith-predictor", "feed-forward", "observability",
	"conflict", "stale-patch", "hot-loop", "predicate",
	"leader-election", "paused-leader",
	"garbage-collection", "finalizer", "time-travel",
	"leaked-resource", "external-drift", "saga", "circuit-breaker",
	"dependencies", "rolling-update", "gitops-drift", "controllers-fight", "cron-backup",
	"wal-archive", "point-in-time", "node-drain", "probe-loop", "zone-outage", "region-failover", "missing-rbac",
	"alerts", "workers", "fleet",
}

//go:embed *.yaml
var lessons embed.FS

//go:embed internal/starter.yaml
var starter string

// Names returns the lessons' names, in teaching order.
func Names() []string { return slices.Clone(course) }

// Lesson returns a lesson's usual name and its file, given its name in any spelling.
func Lesson(spelling string) (name string, file []byte, ok bool) {
	i := decl.Index(course, spelling)
	if i < 0 {
		return "", nil, false
	}
	file, err := lessons.ReadFile(course[i] + ".yaml")
	return course[i], file, err == nil
}

// Listing is what a lesson says of itself.
type Listing struct {
	Name, Title, Chapter string
	// Text is Markdown.
	Text string
}

// List returns the lessons, in teaching order. It reads only the three keys that each begins
// with: to parse them all would take ten times as long as the rest of `loopsim list`.
func List() []Listing {
	list := make([]Listing, len(course))
	for i, name := range course {
		_, file, _ := Lesson(name)
		lines := strings.SplitAfter(string(file), "\n")
		value := func(line string) string {
			_, text, _ := strings.Cut(line, ": ")
			return strings.Trim(text, "\"\n")
		}
		var text strings.Builder
		for _, line := range lines[3:] {
			if !strings.HasPrefix(line, "  ") && line != "\n" {
				break
			}
			text.WriteString(strings.TrimPrefix(line, "  "))
		}
		list[i] = Listing{name, value(lines[0]), value(lines[1]), strings.TrimSpace(text.String())}
	}
	return list
}

// Parse returns a lesson as a scenario.
func Parse(lesson string) (*spec.Scenario, error) {
	name, file, _ := Lesson(lesson)
	return spec.Parse(name+".yaml", file, spec.Options{})
}

// After returns the lesson that follows one, or "".
func After(name string) string {
	if i := slices.Index(course, name); i >= 0 && i+1 < len(course) {
		return course[i+1]
	}
	return ""
}

// Starter returns the scenario that `loopsim new` begins from.
func Starter() []byte { return []byte(starter) }
