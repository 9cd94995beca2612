package record

import "strings"

// OwnProcess returns the name of the process that an entity is, or is an informer of. It returns "" unless that
// process belongs to the controller under test.
func (l *Lane) OwnProcess(ref Ref) string {
	if e := l.Entity(ref); e != nil && ref.Kind == informerKind.Name {
		ref = e.States[0].Parent
	}
	if ref.Kind == processKind.Name && l.Owns(ref.Name) {
		return ref.Name
	}
	return ""
}

// InformerOf returns the kind of object that an entity watches, or "" if the entity is not an informer.
func InformerOf(ref Ref) string {
	if ref.Kind != informerKind.Name {
		return ""
	}
	kind, _, _ := strings.Cut(ref.Name, " ")
	return kind
}
