package network

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Config is how clients and standbys find the primary.
type Config struct {
	ServiceDelay, NameDelay time.Duration
	// ByIP means that a standby is given the primary's IP, and not its name.
	ByIP bool
}

// Fields declares the options.
func (c *Config) Fields() []decl.Field {
	address := decl.OneOf(&c.ByIP, decl.Choice[bool]{Word: "name"}, decl.Choice[bool]{Word: "ip", Value: true})
	return []decl.Field{
		decl.Option("serviceDelay", decl.Duration(&c.ServiceDelay), "1s", "The time from a change of a Service, or of its Pod's readiness, until new connections use it."),
		decl.Option("nameDelay", decl.Duration(&c.NameDelay), "5s", "The time from when a new Pod is ready until its stable name resolves to its IP."),
		decl.Option("primaryAddress", address, "name", "The address that a standby is given for its primary: the Pod's stable name, or its current IP."),
	}
}

// Service tracks the endpoint of one Service.
type Service struct {
	// Endpoint is the Pod that new connections reach, or zero.
	Endpoint kube.UID

	server   *kube.Server
	key      kube.Key
	delay    time.Duration
	selected func() Backend
	changed  func()
	// pendingEndpoint is the latest endpoint, which may not have reached the nodes yet.
	pendingEndpoint kube.UID
}

// Backend is a Pod that a Service leads to. The zero value is none.
type Backend struct {
	UID      kube.UID
	Name, IP string
}

// NewService tracks a Service from its current state, and calls changed with each new Endpoint. The caller must
// call [Service.Update] after each change that may affect it. If selected is nil, the Service is of the lessons' kind.
func NewService(server *kube.Server, key kube.Key, delay time.Duration, selected func() Backend, changed func()) *Service {
	s := &Service{server: server, key: key, delay: delay, selected: selected, changed: changed}
	if selected == nil {
		s.selected = s.targetPod
	}
	s.Endpoint = s.selected().UID
	s.pendingEndpoint = s.Endpoint
	return s
}

// Target returns the name that a Service of the lessons' kind selects, or "".
func (s *Service) Target() string {
	return api.Services.View(s.server.Get(api.Services.Kind, s.key)).Spec.Target
}

func (s *Service) targetPod() Backend {
	pod := api.Pods.View(s.server.Get(api.Pods.Kind, kube.Key{Namespace: s.key.Namespace, Name: s.Target()}))
	if !pod.Status.Ready || pod.Terminating() {
		return Backend{}
	}
	return Backend{pod.UID, pod.Name, pod.Status.IP}
}

// Next returns the Pod that new connections will reach, once the last change has spread.
func (s *Service) Next() kube.UID { return s.pendingEndpoint }

// Update recomputes the endpoint, after a change to the Service or to a Pod that it might select.
func (s *Service) Update() {
	pod := s.selected()
	if pod.UID == s.pendingEndpoint {
		return
	}
	s.pendingEndpoint = pod.UID
	s.server.Kernel.After(s.delay, func() {
		text := "now has no endpoint"
		s.Endpoint = pod.UID
		if pod.UID != 0 {
			text = fmt.Sprintf("now routes to %s, at %s", pod.Name, pod.IP)
		}
		s.server.Recorder.EmitCause(record.Event{Type: record.Plant, Actor: actor, Reason: reasonRouted, Kind: api.Services.Name, Name: s.key.Name, Text: text, Notable: true})
		s.changed()
	})
}
