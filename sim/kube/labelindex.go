package kube

import "slices"

// labelIndex groups objects by the value of one label, so listing one cluster's objects does not scan the whole
// fleet.
type labelIndex struct {
	key     string
	byValue map[string][]*Object // each in order of UID
}

// replace removes old from the index and adds o. Either may be nil.
func (x labelIndex) replace(old, o *Object) {
	if old != nil {
		value := old.Labels[x.key]
		if i, found := position(x.byValue[value], old); found && o != nil && o.UID == old.UID && o.Labels[x.key] == value {
			x.byValue[value][i] = o
			return
		} else if found && len(x.byValue[value]) == 1 {
			delete(x.byValue, value)
		} else if found {
			x.byValue[value] = slices.Delete(x.byValue[value], i, i+1)
		}
	}
	if o != nil && o.Labels[x.key] != "" {
		value := o.Labels[x.key]
		i, _ := position(x.byValue[value], o)
		x.byValue[value] = slices.Insert(x.byValue[value], i, o)
	}
}

// candidates adds to list the objects that may meet a selector's labels, oldest first.
func (x *Index) candidates(list []*Object, sel Selector) []*Object {
	var fewest []*Object
	indexed := false
	for _, r := range sel.Labels {
		if sel.indexes(r) {
			if objects := x.labelled(r.Key).byValue[r.Value]; !indexed || len(objects) < len(fewest) {
				fewest, indexed = objects, true
			}
		}
	}
	if !indexed {
		return x.Append(list, Selector{Namespace: sel.Namespace, Owner: sel.Owner})
	}
	for _, o := range fewest {
		if sel.Namespace == "" || o.Namespace == sel.Namespace {
			list = append(list, o)
		}
	}
	return list
}

func (x *Index) labelled(key string) labelIndex {
	if i := slices.IndexFunc(x.byLabel, func(index labelIndex) bool { return index.key == key }); i >= 0 {
		return x.byLabel[i]
	}
	index := labelIndex{key, map[string][]*Object{}}
	for _, o := range x.Append(nil, Selector{}) {
		index.replace(nil, o)
	}
	x.byLabel = append(x.byLabel, index)
	return index
}
