package apiserver

import (
	"hash/maphash"
	"sync"
)

// A memo keeps between memoSize and twice as many results, each made from at most maxMemoText bytes.
const memoSize, maxMemoText = 256, 32 << 10

// memo holds the recently used results of a pure function. The same writes recur for each Pod of a set and in each
// trial of a search, so trials share memos. The zero value is empty, and it is safe for concurrent use.
type memo[K comparable, V any] struct {
	mu            sync.Mutex
	recent, older map[K]V
}

// get returns the result for a key, which nobody may change. size is that of the input. An error is not kept.
func (m *memo[K, V]) get(key K, size int, compute func() (V, error)) (value V, err error) {
	if size > maxMemoText {
		return compute()
	}
	m.mu.Lock()
	value, isRecent := m.recent[key]
	known := isRecent
	if !known {
		value, known = m.older[key]
	}
	m.mu.Unlock()
	if !known {
		value, err = compute()
	}
	if err == nil && !isRecent {
		m.put(key, value)
	}
	return value, err
}

func (m *memo[K, V]) put(key K, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.recent == nil || len(m.recent) >= memoSize {
		m.recent, m.older = map[K]V{}, m.recent
	}
	m.recent[key] = value
}

// digest stands for a text in a memo's key. It has 128 bits, so two texts never share one in practice.
type digest [2]uint64

var digestSeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func digestOf(text []byte) digest {
	return digest{maphash.Bytes(digestSeeds[0], text), maphash.Bytes(digestSeeds[1], text)}
}
