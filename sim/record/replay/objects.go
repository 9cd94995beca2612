package replay

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Find returns the version of an object among those of a store or a cache, or nil.
func Find(objects []*record.Version, uid int64) *record.Version {
	if i, found := search(objects, uid); found {
		return objects[i]
	}
	return nil
}

func search(objects []*record.Version, uid int64) (int, bool) {
	return slices.BinarySearchFunc(objects, uid, func(v *record.Version, uid int64) int { return cmp.Compare(v.UID, uid) })
}

func put(objects []*record.Version, v *record.Version) []*record.Version {
	i, found := search(objects, v.UID)
	if found {
		objects[i] = v
		return objects
	}
	return slices.Insert(objects, i, v)
}

// write applies a change to a store or a cache.
func write(objects []*record.Version, e *record.Event, v *record.Version) []*record.Version {
	switch {
	case v == nil:
		return objects
	case e.Verb == record.Deleted:
		return slices.DeleteFunc(objects, func(o *record.Version) bool { return o.UID == v.UID })
	case e.Reason == record.Relisted: // it may be a new object under an old name
		objects = slices.DeleteFunc(objects, func(o *record.Version) bool { return o.Kind == v.Kind && o.Name == v.Name })
	}
	return put(objects, v)
}
