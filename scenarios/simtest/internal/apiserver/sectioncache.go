package apiserver

import (
	"encoding/json"
	"reflect"
	"sync"

	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// maxCachedSections bounds how many sections of a kind are cached, and maxCachedText the size of each.
const maxCachedSections, maxCachedText = 256, 16 << 10

// sectionCache holds a kind's recently decoded sections, by their text. Decoding is the most expensive part of a
// write, and the same text recurs for each Pod of a set and in each trial of a search.
type sectionCache struct {
	mu     sync.Mutex
	byText map[string]section
}

// encode returns the section for a value. If its text is not cached, that is decoded into the field that part
// picks from a new object.
func (hs *sectionCache) encode(k *Kind, value any, part func(client.Object) any) (section, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return section{}, err
	}
	hs.mu.Lock()
	h, known := hs.byText[string(text)]
	hs.mu.Unlock()
	if known {
		return h, nil
	}
	h = section{text, k.New()}
	if err := kjson.Unmarshal(text, part(h.object)); err != nil || len(text) > maxCachedText {
		return h, err
	}
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if hs.byText == nil || len(hs.byText) >= maxCachedSections {
		hs.byText = map[string]section{}
	}
	hs.byText[string(text)] = h
	return h, nil
}

// shallowCopy returns a shallow copy of a typed object, to be put back in the kind's spares.
func (k *Kind) shallowCopy(obj client.Object) client.Object {
	spare, ok := k.spares.Get().(client.Object)
	if !ok {
		spare = k.New()
	}
	reflect.ValueOf(spare).Elem().Set(reflect.ValueOf(obj).Elem())
	return spare
}
