package kube

import (
	"cmp"
	"slices"
)

// Selector picks objects of a kind. Its zero value picks them all.
type Selector struct {
	Namespace string
	// Owner picks the objects that refer to this one as an owner.
	Owner  UID
	Labels LabelSelector

	ownerName string
}

// OwnedBy selects an owner's dependents.
func OwnedBy(owner Meta) Selector { return Selector{Owner: owner.UID, ownerName: owner.Name} }

func (s Selector) matches(o *Object) bool {
	if s.Owner != 0 {
		return slices.ContainsFunc(o.Owners, func(ref OwnerRef) bool { return ref.UID == s.Owner }) && s.Labels.Matches(o.Labels)
	}
	return (s.Namespace == "" || s.Namespace == o.Namespace) && s.Labels.Matches(o.Labels)
}

// Subject returns a name for what the selector selects: the owner's name, or else the value of the last label.
func (s Selector) Subject() string {
	if s.ownerName == "" && len(s.Labels) > 0 {
		return s.Labels[len(s.Labels)-1].Value
	}
	return s.ownerName
}

// maxUnindexed is the number of objects up to which a linear search is faster than building maps.
const maxUnindexed = 8

// Index holds the objects of one kind, by namespace and name and by owner. It
// is the memory of both the store and a cache. The zero value is empty.
type Index struct {
	// small has all the objects, in order of UID, until there have been more than maxUnindexed.
	// From then on the maps have them.
	small []*Object

	byNamespace map[string]map[string]*Object
	byOwner     map[UID][]*Object // each in order of UID
	size        int               // of the maps
	// byLabel has an index for each key that has been selected by.
	byLabel []labelIndex
}

// Len returns how many objects there are.
func (x *Index) Len() int { return len(x.small) + x.size }

func (x *Index) usesMaps() bool { return x.byNamespace != nil }

// Get returns the object with a key, or nil.
func (x *Index) Get(key Key) *Object {
	if i := x.findInSmall(key); i >= 0 {
		return x.small[i]
	}
	return x.byNamespace[key.Namespace][key.Name]
}

func (x *Index) findInSmall(key Key) int {
	return slices.IndexFunc(x.small, func(o *Object) bool { return o.Name == key.Name && o.Namespace == key.Namespace })
}

// Append adds the selected objects to list, oldest first.
func (x *Index) Append(list []*Object, sel Selector) []*Object {
	if !x.usesMaps() {
		list = slices.Grow(list, len(x.small))
		for _, o := range x.small {
			if sel.matches(o) {
				list = append(list, o)
			}
		}
		return list
	}
	from := len(list)
	if sel.Labels != nil {
		list = x.candidates(list, sel)
		if len(sel.Labels) == 1 && sel.indexes(sel.Labels[0]) {
			return list
		}
		return list[:from+len(slices.DeleteFunc(list[from:], func(o *Object) bool { return !sel.Labels.Matches(o.Labels) }))]
	}
	if sel.Owner != 0 {
		return append(list, x.byOwner[sel.Owner]...)
	}
	for namespace, objects := range x.byNamespace {
		if sel.Namespace == "" || sel.Namespace == namespace {
			for _, o := range objects {
				list = append(list, o)
			}
		}
	}
	slices.SortFunc(list[from:], func(a, b *Object) int { return cmp.Compare(a.UID, b.UID) })
	return list
}

// Fill copies from another index the objects that keep accepts, in the namespaces that near accepts. Either
// function may be nil. The result does not depend on the order of the copying.
func (x *Index) Fill(from *Index, near func(namespace string) bool, keep func(*Object) bool) {
	for _, o := range from.small {
		if (near == nil || near(o.Namespace)) && (keep == nil || keep(o)) {
			x.Put(o)
		}
	}
	for namespace, objects := range from.byNamespace {
		if near != nil && !near(namespace) {
			continue
		}
		for _, o := range objects {
			if keep == nil || keep(o) {
				x.Put(o)
			}
		}
	}
}

// Put stores o, and returns the object that had its key, or nil.
func (x *Index) Put(o *Object) *Object {
	if x.usesMaps() {
		return x.putMapped(o)
	}
	if i := x.findInSmall(o.Key); i >= 0 && x.small[i].UID == o.UID {
		o, x.small[i] = x.small[i], o
		return o
	}
	old := x.Remove(o.Key)
	if x.small == nil {
		x.small = make([]*Object, 0, maxUnindexed/2)
	}
	i, _ := position(x.small, o)
	x.small = slices.Insert(x.small, i, o)
	if len(x.small) > maxUnindexed {
		x.byNamespace, x.byOwner = map[string]map[string]*Object{}, map[UID][]*Object{}
		for _, each := range x.small {
			x.putMapped(each)
		}
		x.small = nil
	}
	return old
}

func (x *Index) putMapped(o *Object) *Object {
	objects := x.byNamespace[o.Namespace]
	if objects == nil {
		objects = map[string]*Object{}
		x.byNamespace[o.Namespace] = objects
	}
	old := objects[o.Name]
	objects[o.Name] = o
	for _, index := range x.byLabel {
		index.replace(old, o)
	}

	if old == nil {
		x.size++
	} else if old.UID != o.UID || !slices.Equal(old.Owners, o.Owners) {
		x.disown(old)
	}
	for _, ref := range o.Owners {
		owner, siblings := ref.UID, x.byOwner[ref.UID]
		if i, found := position(siblings, o); found {
			siblings[i] = o
		} else {
			x.byOwner[owner] = slices.Insert(siblings, i, o)
		}
	}
	return old
}

// Remove forgets a key, and returns the object that had it, or nil.
func (x *Index) Remove(key Key) *Object {
	old := x.Get(key)
	if i := x.findInSmall(key); i >= 0 {
		x.small = slices.Delete(x.small, i, i+1)
	} else if old != nil {
		delete(x.byNamespace[key.Namespace], key.Name)
		x.disown(old)
		for _, index := range x.byLabel {
			index.replace(old, nil)
		}
		x.size--
	}
	return old
}

func (x *Index) disown(o *Object) {
	for _, ref := range o.Owners {
		siblings := x.byOwner[ref.UID]
		if i, found := position(siblings, o); found && len(siblings) > 1 {
			x.byOwner[ref.UID] = slices.Delete(siblings, i, i+1)
		} else if found {
			delete(x.byOwner, ref.UID)
		}
	}
}

func position(siblings []*Object, o *Object) (int, bool) {
	return slices.BinarySearchFunc(siblings, o.UID, func(s *Object, uid UID) int { return cmp.Compare(s.UID, uid) })
}

// indexes reports whether the objects that meet one of the selector's requirements can be looked up.
func (s Selector) indexes(r Requirement) bool { return r.Value != "" && !r.Not && s.Owner == 0 }
