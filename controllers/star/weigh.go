package star

import (
	"fmt"
	"iter"
	"math"

	"go.starlark.net/starlark"
)

// These are the assumed sizes of values, in bytes. They are constants, so that a script reaches a limit at the
// same place on every machine.
const (
	slotSize   = 16
	listSize   = 48
	entrySize  = 96
	tableSize  = 512
	objectSize = 768
)

// maxNesting keeps the recursion in str, hashing and freezing from overflowing Go's stack.
const maxNesting = 100

var errNested = overrun(fmt.Sprintf("a value contains itself, or is nested more than %d deep", maxNesting), "keep flat lists and dicts")

// times multiplies sizes, and stops far short of overflow.
func times(a, b int64) int64 {
	const plenty = math.MaxInt64 >> 20
	if a <= 0 || b <= 0 {
		return 0
	}
	if a > plenty/b {
		return plenty
	}
	return a * b
}

// length returns how many items a loop over v would see, or more than any limit allows.
func length(v starlark.Value) int64 {
	if n := starlark.Len(v); n >= 0 {
		return int64(n)
	}
	var n int64
	if items, ok := v.(starlark.Iterable); ok {
		for range starlark.Elements(items) {
			n++
			if n > maxBytes/slotSize {
				break
			}
		}
	}
	return n
}

func bitLength(n starlark.Int) int64 {
	if _, small := n.Int64(); small {
		return 64
	}
	return int64(n.BigInt().BitLen())
}

// size returns what a value occupies, without the values that it holds.
func size(v starlark.Value) int64 {
	switch v := v.(type) {
	case starlark.String:
		return slotSize + int64(len(v))
	case starlark.Bytes:
		return slotSize + int64(len(v))
	case starlark.Int:
		return bitLength(v) / 8
	case *starlark.Dict, *starlark.Set:
		return tableSize + times(length(v), entrySize)
	case *object:
		if v.kind.Declared {
			return objectSize + v.documentsSize()
		}
		return objectSize
	case *view, *starlark.Function:
		return objectSize
	case starlark.Iterable:
		return listSize + times(length(v), slotSize)
	default:
		return slotSize
	}
}

// parts yields the values that v keeps alive.
func parts(v starlark.Value) iter.Seq[starlark.Value] {
	return func(yield func(starlark.Value) bool) {
		var held []starlark.Value
		switch v := v.(type) {
		case *starlark.List:
			v.Elements()(yield)
		case *starlark.Set:
			v.Elements()(yield)
		case *starlark.Dict:
			v.Entries()(func(key, value starlark.Value) bool { return yield(key) && yield(value) })
		case starlark.Tuple:
			held = v
		case *bundle:
			held = v.values
		case *object:
			if v.copies != nil {
				held = v.editable[:]
			}
		case *view:
			held = append(held, v.owner())
		case series:
			held = append(held, v.owner())
		case metadata:
			held = append(held, v.object)
		case *metered:
			held = append(held, v.Receiver())
		case *starlark.Function:
			for i := range v.NumParams() {
				held = append(held, v.ParamDefault(i))
			}
			for i := range v.NumFreeVars() {
				_, value := v.FreeVar(i)
				held = append(held, value)
			}
		}
		for _, part := range held {
			if part != nil && !yield(part) {
				return
			}
		}
	}
}

// weigh returns the size of a value as printing, comparing or hashing would traverse it, so a part that it holds
// twice counts twice. It stops once the size exceeds the limit.
func weigh(v starlark.Value) (int64, error) {
	var s scale
	s.add(v, 0)
	return s.total, s.err
}

type scale struct {
	total int64
	err   error
	// closures means to traverse functions too, as freezing does and printing does not.
	closures bool
}

func (s *scale) add(v starlark.Value, depth int) {
	s.total += size(v)
	switch v.(type) {
	case starlark.String, starlark.Int, starlark.Float, starlark.Bool, starlark.NoneType:
	case *starlark.Function, *metered:
		if s.closures {
			s.addParts(v, depth)
		}
	default:
		s.addParts(v, depth)
	}
}

func (s *scale) addParts(v starlark.Value, depth int) {
	if depth > maxNesting {
		s.err = errNested
		return
	}
	inner := *s // so that a scalar's scale stays on the stack
	for part := range parts(v) {
		inner.add(part, depth+1)
		if inner.err != nil || inner.total > maxWeight {
			break
		}
	}
	*s = inner
}

// occupied returns the size of all that is reachable from a value, counting each list, dict and function once. It
// stops once the size exceeds the limit.
func occupied(root starlark.Value) (total int64) {
	seen, todo := map[any]bool{}, []starlark.Value{root}
	for len(todo) > 0 && total <= maxBytes {
		v := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		var identity any
		switch v := v.(type) {
		case *starlark.List, *starlark.Dict, *starlark.Set, *starlark.Function, *object, *view, series, metadata, *bundle, *metered:
			identity = v
		case starlark.Tuple:
			if len(v) > 0 {
				identity = &v[0]
			}
		default:
			if _, lazy := v.(starlark.Sequence); !lazy { // a range holds none of its numbers
				total += size(v)
			}
		}
		if identity == nil || seen[identity] {
			continue
		}
		seen[identity], total = true, total+size(v)
		for part := range parts(v) {
			todo = append(todo, part)
		}
	}
	return total
}
