package api

import "time"

// ProbesPart is the kubelet's probes of the Pods.
const ProbesPart Part = "probes"

// ProbeType says what the kubelet does with a probe's result.
type ProbeType int

// The types of probe.
const (
	// Startup runs alone until it first succeeds. If it fails, the container is restarted.
	Startup ProbeType = iota
	// Liveness restarts the container if it fails.
	Liveness
	// Readiness decides whether the Pod is ready, and never restarts it.
	Readiness
)

// ProbeTypes holds the name of each [ProbeType].
var ProbeTypes = [...]string{Startup: "startup", Liveness: "liveness", Readiness: "readiness"}

func (t ProbeType) String() string { return ProbeTypes[t] }

// Check is what a probe tests.
type Check string

// The checks, from the weakest to the strictest.
const (
	// NoCheck means that there is no such probe.
	NoCheck Check = "off"
	// TCPCheck passes once the server listens, which is before crash recovery.
	TCPCheck Check = "tcp"
	// ReadyCheck passes once the server accepts connections, even if none is free.
	ReadyCheck Check = "pg_isready"
	// QueryCheck also needs a free connection, as any client does.
	QueryCheck Check = "query"
)

// Probe is the settings of one probe.
type Probe struct {
	Check                              Check
	InitialDelay, Period               time.Duration
	FailureThreshold, SuccessThreshold int
}

// On reports whether the kubelet runs the probe.
func (p Probe) On() bool { return p.Check != "" && p.Check != NoCheck }

// Probes are a Pod's probes, indexed by [ProbeType].
type Probes [len(ProbeTypes)]Probe

// HasProbes reports whether the kubelets probe the Pods.
func (s Sensors) HasProbes() bool { return s(ProbesPart) != nil }
