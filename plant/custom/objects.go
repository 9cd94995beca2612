package custom

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

const (
	// maxSeeds is how many objects a scenario can list, and maxObjects how many a lane can hold at once.
	maxSeeds   = 1000
	maxObjects = 10_000
)

// seeds is the objects that exist at time 0.
type seeds struct{ objects []*manifest }

func objectsField(c *plant.Config) []decl.Field {
	list := decl.Type{Name: "list", Item: func() decl.Type {
		m := &manifest{declared: c.Kinds}
		t := m.objectType()
		check := t.Check
		return t.Checked(func() *decl.Problem {
			if problem := check(); problem != nil {
				return problem
			}
			return plant.OptionsOf[seeds](c).add(m, c)
		})
	}}
	return []decl.Field{decl.Option(ObjectsKey, list, "", "The objects of the scenario's own kinds that exist at time 0, up to 1000. List an owner before its dependents.")}
}

func (s *seeds) has(kind *kube.Kind, key kube.Key) bool {
	return slices.ContainsFunc(s.objects, func(m *manifest) bool { return m.kind == kind && m.key() == key })
}

func (s *seeds) add(m *manifest, c *plant.Config) *decl.Problem {
	switch {
	case len(s.objects) == maxSeeds:
		return &decl.Problem{What: fmt.Sprintf("this object is past the limit of %d", maxSeeds), Hint: "list fewer"}
	case s.has(m.kind, m.key()):
		return &decl.Problem{Key: "name", What: fmt.Sprintf("%s %s is listed twice", m.kind.Name, m.name), Hint: "remove one, or rename it"}
	}
	defer func() { s.objects = append(s.objects, m) }()
	for _, o := range m.owners {
		key := kube.Key{Namespace: m.key().Namespace, Name: o.name}
		if o.kind.Declared && !s.has(o.kind, key) {
			return missingOwner(m, o, "list the owner before its dependents, in the same namespace")
		}
		if place := c.Place(o.name); !o.kind.Declared && (place < 0 || c.Key(place) != key) {
			return missingOwner(m, o, "use the name and the namespace of the scenario's cluster")
		}
	}
	return nil
}

func missingOwner(m *manifest, o owner, hint string) *decl.Problem {
	return &decl.Problem{Key: "ownerReferences", What: fmt.Sprintf("there is no %s %s to own %s", o.kind.Name, o.name, m.name), Hint: hint}
}

// checkObjects refuses an owner that is a cluster, in a scenario that has no cluster.
func checkObjects(c *plant.Config) *decl.Problem {
	for _, m := range plant.OptionsOf[seeds](c).objects {
		for _, o := range m.owners {
			if !o.kind.Declared && c.NoCluster {
				problem := missingOwner(m, o, "add the key cluster")
				problem.Key = ObjectsKey
				return problem
			}
		}
	}
	return nil
}

func start(p *plant.Plant) {
	store := p.Server.Store
	for _, m := range plant.OptionsOf[seeds](p.Config).objects {
		object, _ := m.newObject(store) // its owners were checked when the scenario was read
		store.Seed(object)
	}
	store.SetAdmitter("limits of declared kinds", func(r kube.Request) error { return admit(r, store, p.Config.Kinds) })
}

// admit enforces the limits on the size and the number of objects.
func admit(r kube.Request, store *kube.Store, kinds []*kube.Kind) error {
	if r.New == nil || !r.New.Kind.Declared {
		return nil
	}
	if o := api.CustomType(r.New.Kind).View(r.New); max(len(o.Spec), len(o.Status)) > kube.MaxDocumentBytes {
		return fmt.Errorf("%w: a spec or a status can have %d KiB at most", kube.ErrInvalid, kube.MaxDocumentBytes>>10)
	}
	if r.Verb != kube.VerbCreate {
		return nil
	}
	objects := 0
	for _, kind := range kinds {
		objects += store.Index(kind).Len()
	}
	if objects >= maxObjects {
		return fmt.Errorf("%w: exceeded the quota of %d objects", kube.ErrForbidden, maxObjects)
	}
	return nil
}
