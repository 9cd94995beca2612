package apiserver

import (
	"encoding/json"
	"reflect"
	"sync"

	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// mostHalves bounds how many of a kind are remembered, and mostText the size of one that is.
const mostHalves, mostText = 256, 16 << 10

// halves are those that a kind has decoded of late, by their text. Decoding is the dearest part
// of a write, and the same text comes again for each Pod of a set and in each trial of a search.
type halves struct {
	mu     sync.Mutex
	byText map[string]half
}

// encode returns the half with a value's text. For a new text, it is read into what part returns of a new object.
func (hs *halves) encode(k *Kind, value any, part func(client.Object) any) (half, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return half{}, err
	}
	hs.mu.Lock()
	h, known := hs.byText[string(text)]
	hs.mu.Unlock()
	if known {
		return h, nil
	}
	h = half{text, k.New()}
	if err := kjson.Unmarshal(text, part(h.object)); err != nil || len(text) > mostText {
		return h, err
	}
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if hs.byText == nil || len(hs.byText) >= mostHalves {
		hs.byText = map[string]half{}
	}
	hs.byText[string(text)] = h
	return h, nil
}

// borrow returns a shallow copy of a typed object, to be put back in the kind's spares.
func (k *Kind) borrow(obj client.Object) client.Object {
	spare, ok := k.spares.Get().(client.Object)
	if !ok {
		spare = k.New()
	}
	reflect.ValueOf(spare).Elem().Set(reflect.ValueOf(obj).Elem())
	return spare
}
