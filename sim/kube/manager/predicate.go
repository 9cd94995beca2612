package manager

import (
	"maps"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/record"
)

// Predicate picks the events that are worth acting on.
type Predicate func(informer.Event) bool

// GenerationChanged filters out updates that do not change the generation. Those
// are status changes, including readiness, and an informer's resync.
func GenerationChanged(e informer.Event) bool {
	return e.Type != kube.Modified || e.Old.Generation != e.Object.Generation
}

// metadataChanged is like GenerationChanged, but lets changes of labels and annotations through.
func metadataChanged(e informer.Event) bool {
	return GenerationChanged(e) || !maps.Equal(e.Old.Labels, e.Object.Labels) || !maps.Equal(e.Old.Annotations, e.Object.Annotations)
}

// versionChanged filters out only an informer's resync.
func versionChanged(e informer.Event) bool {
	return e.Type != kube.Modified || e.Old.ResourceVersion != e.Object.ResourceVersion
}

// NotListed filters out the add events that a restarted informer sends for
// existing objects.
func NotListed(e informer.Event) bool { return e.Via != record.Listed }

// Predicates holds a controller's predicate for each kind. The zero value accepts
// every event.
type Predicates struct {
	Default Predicate
	ByKind  map[*kube.Kind]*Predicate
}

func (p *Predicates) of(kind *kube.Kind) Predicate {
	if own := p.ByKind[kind]; own != nil {
		return *own
	}
	return p.Default
}

// Type declares the predicate option of a controller that can watch the given
// kinds.
func (p *Predicates) Type(kinds []*kube.Kind) decl.Type {
	one := func(p *Predicate) decl.Type {
		return decl.OneOf(p, decl.Choice[Predicate]{Word: "none", Also: []string{"off"}}, decl.Choice[Predicate]{Word: "generation", Value: GenerationChanged},
			decl.Choice[Predicate]{Word: "metadata", Value: metadataChanged}, decl.Choice[Predicate]{Word: "resourceVersion", Value: versionChanged})
	}
	return decl.Type{Name: "predicate, or predicates by kind", Shorthand: "default", Fields: func() []decl.Field {
		fields := []decl.Field{decl.Option("default", one(&p.Default), "none",
			"Which updates trigger a reconcile: all; those that change the generation; those that change the generation, labels or annotations; or those that change anything. Adds and deletes always do.")}
		for _, kind := range kinds {
			own := new(Predicate)
			fields = append(fields, decl.Option(kind.Name, one(own).OnSet(func() {
				if p.ByKind == nil {
					p.ByKind = map[*kube.Kind]*Predicate{}
				}
				p.ByKind[kind] = own
			}), "", "For "+kind.Name+" events only."))
		}
		return fields
	}}
}
