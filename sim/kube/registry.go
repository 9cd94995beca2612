package kube

import "slices"

// KindPattern matches the name of a kind that a scenario declares.
const KindPattern = `^[A-Z][A-Za-z0-9]{0,62}$`

// Register adds kinds to the store's registry. Any other kind is registered when it is first used.
// The garbage collector can resolve an owner reference only to a registered kind.
func (s *Store) Register(kinds ...*Kind) {
	for _, kind := range kinds {
		s.table(kind)
	}
}

// KindNamed returns the first registered kind with a name, or nil.
func (s *Store) KindNamed(name string) *Kind {
	for _, t := range s.tables {
		if t.kind.Name == name {
			return t.kind
		}
	}
	return nil
}

// Inspect is like [Store.Index], but does not register the kind, so an observer that calls it cannot affect the run.
func (s *Store) Inspect(kind *Kind) *Index {
	for _, t := range s.tables {
		if t.kind == kind {
			return &t.Index
		}
	}
	return new(Index)
}

// WithDeclared returns a scenario's own kinds, followed by the built-in kinds whose names they have not taken.
func WithDeclared(builtIn, declared []*Kind) []*Kind {
	if len(declared) == 0 {
		return builtIn
	}
	all := slices.Clone(declared)
	for _, kind := range builtIn {
		if !slices.ContainsFunc(declared, func(own *Kind) bool { return own.Name == kind.Name }) {
			all = append(all, kind)
		}
	}
	return all
}
