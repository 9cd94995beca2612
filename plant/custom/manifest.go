package custom

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

const (
	defaultNamespace = "default"
	// maxEntries is how many labels, annotations, finalizers or owners an object can have, as in a script.
	maxEntries = 32
	maxText    = 1024
)

// manifest is an object, or a patch of one, as a scenario writes it.
type manifest struct {
	// declared are the kinds that it can name.
	declared []*kube.Kind

	kind                *kube.Kind
	name, namespace     string
	labels, annotations map[string]any
	finalizers          []string
	owners              []owner
	spec, status        map[string]any
}

// owner names the owner of an object. Its UID is found when the object is stored.
type owner struct {
	kind               *kube.Kind
	name               string
	controller, blocks bool
}

// UseKinds gives the manifest the kinds that the scenario declares.
func (m *manifest) UseKinds(declared []*kube.Kind) { m.declared = declared }

func kindType(p **kube.Kind, kinds []*kube.Kind) decl.Type {
	var choices []decl.Choice[*kube.Kind]
	for _, k := range kinds {
		choices = append(choices, decl.Choice[*kube.Kind]{Word: k.Name, Value: k, Also: append([]string{k.Counted}, k.Aliases...)})
	}
	known := decl.OneOf(p, choices...).Scalar
	return decl.Type{Name: "kind", Scalar: &decl.Scalar{Syntax: decl.AnyText, Set: func(text string) (string, *decl.Problem) {
		usual, problem := known.Set(text)
		if problem != nil {
			return "", &decl.Problem{What: fmt.Sprintf("%q is not one of the scenario's own kinds", text), Hint: decl.SuggestOr(text, known.Words, "declare it under kinds")}
		}
		return usual, nil
	}}}
}

func nameType(p *string) decl.Type {
	return decl.Text(p).Where(func(name string) *decl.Problem {
		if name == "" || len(name) > 253 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" {
			return &decl.Problem{What: fmt.Sprintf("%q is not a valid name", name), Hint: "use up to 253 lowercase letters, digits, dots and dashes"}
		}
		return nil
	})
}

func documentType(p *map[string]any) decl.Type {
	return decl.Type{Name: "mapping of anything", Data: func(fields map[string]any) *decl.Problem {
		if len(kube.NewDocument(fields)) > kube.MaxDocumentBytes {
			return &decl.Problem{What: fmt.Sprintf("this is past the limit of %d KiB", kube.MaxDocumentBytes>>10), Hint: "keep only the fields that the scripts read"}
		}
		*p = fields
		return nil
	}}
}

func labelsType(p *map[string]any) decl.Type {
	return decl.Type{Name: "mapping of text", Data: func(fields map[string]any) *decl.Problem {
		if len(fields) > maxEntries {
			return &decl.Problem{What: fmt.Sprintf("this is past the limit of %d entries", maxEntries), Hint: "list fewer"}
		}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			text, isText := fields[key].(string)
			if !isText && fields[key] != nil {
				return &decl.Problem{Key: key, What: fmt.Sprintf("the value of %q must be text", key), Hint: "put it in quotes"}
			}
			if max(len(key), len(text)) > maxText {
				return &decl.Problem{Key: key, What: fmt.Sprintf("this is past the limit of %d bytes", maxText), Hint: "shorten it"}
			}
		}
		*p = fields
		return nil
	}}
}

func (m *manifest) kindField() decl.Field {
	return decl.Required("kind", kindType(&m.kind, m.declared), "One of the scenario's own kinds.")
}

func (m *manifest) keyFields(nameDoc string) []decl.Field {
	return []decl.Field{
		decl.Option("name", nameType(&m.name), "", nameDoc),
		decl.Option("namespace", nameType(&m.namespace), "", "The namespace. By default it is default."),
	}
}

func (m *manifest) metadataFields(nameDoc string) []decl.Field {
	finalizers := decl.List(&m.finalizers, decl.Text)
	finalizers.Begin = func() { m.finalizers = []string{} }
	owners := decl.List(&m.owners, m.ownerType)
	owners.Begin = func() { m.owners = []owner{} }
	return append(m.keyFields(nameDoc),
		decl.Option("labels", labelsType(&m.labels), "", "The object's labels."),
		decl.Option("annotations", labelsType(&m.annotations), "", "The object's annotations."),
		decl.Option("finalizers", finalizers, "", "The object's finalizers."),
		decl.Option("ownerReferences", owners, "", "The object's owners, which must already exist in the same namespace."))
}

func (m *manifest) ownerType(o *owner) decl.Type {
	return decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Option("apiVersion", decl.Text(new(string)), "", "Accepted so that a manifest can be pasted in, and ignored."),
			decl.Required("kind", kindType(&o.kind, kube.WithDeclared([]*kube.Kind{api.Clusters.Kind}, m.declared)), "One of the scenario's own kinds, or PostgresCluster."),
			decl.Required("name", nameType(&o.name), "The owner's name."),
			decl.Option("controller", decl.Bool(&o.controller), "true", "Whether this is the owner that is reconciled when the object changes. Only one can be."),
			decl.Option("blockOwnerDeletion", decl.Bool(&o.blocks), "true", "Whether a foreground deletion of the owner waits for the object."),
		}
	})
}

// fields declares an object's keys. The keys of its metadata can be under metadata, or beside kind.
func (m *manifest) fields(nameDoc string) []decl.Field {
	metadata := decl.Mapping(func() []decl.Field { return m.metadataFields(nameDoc) })
	metadata.Name = decl.Repeated
	return slices.Concat([]decl.Field{m.kindField()}, m.metadataFields(nameDoc), []decl.Field{
		decl.Option("metadata", metadata, "", "Holds the keys from name to ownerReferences, if you prefer the layout of a Kubernetes manifest."),
		decl.Option("apiVersion", decl.Text(new(string)), "", "Accepted so that a manifest can be pasted in, and ignored."),
		decl.Option("spec", documentType(&m.spec), "", "Any fields, with nested maps and lists, up to 16 KiB and 16 levels."),
		decl.Option("status", documentType(&m.status), "", "Any fields, like spec."),
	})
}

// objectType is the type of a whole object.
func (m *manifest) objectType() decl.Type {
	return decl.Mapping(func() []decl.Field { return m.fields("The object's name.") }).Checked(func() *decl.Problem {
		if m.name == "" {
			return &decl.Problem{What: "this " + m.kind.Name + " has no name", Hint: "add name, or metadata: {name: NAME}"}
		}
		return m.checkLists()
	})
}

func (m *manifest) checkLists() *decl.Problem {
	controllers := 0
	for _, o := range m.owners {
		if o.controller {
			controllers++
		}
	}
	switch {
	case controllers > 1:
		return &decl.Problem{Key: "ownerReferences", What: "only one owner can be the controller", Hint: "give the others controller: false"}
	case max(len(m.owners), len(m.finalizers)) > maxEntries:
		return &decl.Problem{What: fmt.Sprintf("an object can have %d finalizers and %[1]d owners", maxEntries), Hint: "list fewer"}
	}
	return nil
}

func (m *manifest) key() kube.Key {
	return kube.Key{Namespace: cmp.Or(m.namespace, defaultNamespace), Name: m.name}
}

// applyTo merges the manifest into an object. It reports false if one of the owners does not exist.
func (m *manifest) applyTo(r api.Custom, store *kube.Store) (kube.Object, bool) {
	r.Spec, r.Status = r.Spec.Patched(m.spec), r.Status.Patched(m.status)
	r.Labels, r.Annotations = patchLabels(r.Labels, m.labels), patchLabels(r.Annotations, m.annotations)
	if m.finalizers != nil {
		r.Finalizers = slices.Clone(m.finalizers)
	}
	if m.owners != nil {
		r.Owners = nil
	}
	for _, o := range m.owners {
		stored := store.Get(o.kind, kube.Key{Namespace: r.Namespace, Name: o.name})
		if stored == nil {
			return kube.Object{}, false
		}
		r.Owners = append(r.Owners, kube.OwnerRef{Kind: o.kind.Name, Name: o.name, UID: stored.UID, Controller: o.controller, Blocks: o.blocks})
	}
	return api.CustomType(m.kind).Object(r), true
}

func (m *manifest) newObject(store *kube.Store) (kube.Object, bool) {
	return m.applyTo(api.Custom{Meta: kube.Meta{Key: m.key()}}, store)
}

func patchLabels(labels kube.Labels, patch map[string]any) kube.Labels {
	if len(patch) == 0 {
		return labels
	}
	patched := kube.Labels{}
	maps.Copy(patched, labels)
	for key, value := range patch {
		if text, ok := value.(string); ok {
			patched[key] = text
		} else {
			delete(patched, key)
		}
	}
	return patched
}
