// Package custom is the kinds that a scenario declares, as a CustomResourceDefinition would, and their objects.
//
//	kinds.go     the key kinds: names, and the signals that each kind adds
//	manifest.go  an object as a scenario writes it
//	objects.go   the key objects: seeding them, and the limits that admission enforces
//	actions.go   createCustom, patchCustom and deleteCustom
//	describe.go  the text for an object's state and for a change to it
//	observe.go   signals, entities, findings and the part's share of converges
//
// This package is not a stable API.
package custom
