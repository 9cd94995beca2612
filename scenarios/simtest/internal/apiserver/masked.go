package apiserver

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/secrets"
	"github.com/loopsim/loopsim/sim/kube"
)

func (k *Kind) isSecret() bool { return k.GVK.Group == "" && k.GVK.Kind == "Secret" }

// NoteSent tells the mask of an object or a JSON patch that a client sends, if that is for a Secret.
// The write need not succeed: its values may then be in an error.
func (s *Server) NoteSent(k *Kind, sent any) {
	if !k.isSecret() || sent == nil {
		return
	}
	document, err := json.Marshal(sent)
	if err == nil { // a patch in YAML is noted when its result is admitted
		s.Mask.AddSecret(document)
	}
}

// ScanForSecrets tells the mask of the Secrets whose manifests are within an object.
func (s *Server) ScanForSecrets(o *kube.Object) {
	for _, key := range slices.Sorted(maps.Keys(o.Annotations)) {
		s.Mask.Scan(o.Annotations[key])
	}
	b := o.Body.(*body)
	s.Mask.Scan(string(b.spec.text))
	s.Mask.Scan(string(b.status.text))
}

// Masked returns a copy of a stored object with a stand-in for each value of a Secret. It is only
// for showing: as JSON, or by [Flatten].
func (s *Server) Masked(o *kube.Object) *kube.Object {
	s.ScanForSecrets(o)
	if s.Mask.Empty() {
		return o
	}
	masked, b := *o, *o.Body.(*body)
	inBody, inAnnotation := s.Mask.Text, s.Mask.Text
	if b.kind.isSecret() { // tools keep copies in a Secret's annotations, and some compress or hash them
		inBody, inAnnotation = s.Mask.Data, s.Mask.Whole
	}
	b.spec.text, b.status.text = secrets.InJSON(b.spec.text, inBody), secrets.InJSON(b.status.text, inBody)
	masked.Body, masked.Labels, masked.Annotations = &b, maskValues(o.Labels, s.Mask.Text), maskValues(o.Annotations, inAnnotation)
	return &masked
}

func maskValues(values kube.Labels, mask func(string) string) kube.Labels {
	masked := maps.Clone(values)
	for _, key := range slices.Sorted(maps.Keys(values)) { // stand-ins are numbered in order
		masked[key] = mask(values[key])
	}
	return masked
}
