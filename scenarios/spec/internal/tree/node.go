package tree

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
)

// Kind is the shape of a node.
type Kind int

// The kinds.
const (
	Null Kind = iota
	Scalar
	Mapping
	List
)

func (k Kind) String() string {
	return [...]string{"nothing", "a single value", "a mapping", "a list"}[k]
}

// Place is where something was written: a line and column of the file, both
// from 1, or else a command-line flag.
type Place struct {
	Line, Column int
	Flag         string
}

// Error is a mistake at a place.
type Error struct {
	Place
	What, Hint string
}

// Node is a mapping, a list, a scalar or a null, with its place in the file.
type Node struct {
	Kind Kind
	Place
	Text  string
	Pairs []Pair
	Items []*Node
	// Plain marks a scalar without quotes, and Flow a mapping in braces.
	Plain, Flow bool
	// Literal marks a scalar whose text is a JSON number, true or false.
	Literal bool
	// Typed marks a scalar of free-form data, in which 3 and "3" differ.
	Typed bool
}

// Pair is one key of a mapping, and its value.
type Pair struct {
	Key string
	Place
	Value *Node
}

// Find returns the pair with a key, in any spelling, or nil. It may be called
// on any node, and on nil.
func (n *Node) Find(key string) *Pair {
	if n == nil {
		return nil
	}
	i := slices.IndexFunc(n.Pairs, func(p Pair) bool { return p.Key == key })
	if i < 0 {
		i = slices.IndexFunc(n.Pairs, func(p Pair) bool { return decl.Same(p.Key, key) })
	}
	if i < 0 {
		return nil
	}
	return &n.Pairs[i]
}

// Get returns the value of a key, or nil if it is missing or empty.
func (n *Node) Get(key string) *Node {
	if p := n.Find(key); p != nil && p.Value.Kind != Null {
		return p.Value
	}
	return nil
}

// Put sets the value of a key.
func (n *Node) Put(key string, value *Node) {
	if p := n.Find(key); p != nil {
		p.Value = value
		return
	}
	n.Pairs = append(n.Pairs, Pair{key, value.Place, value})
}

// Wrap replaces n, in place, with a mapping whose one key has the old n as its value.
func (n *Node) Wrap(key string) {
	inner := *n
	*n = Node{Kind: Mapping, Place: inner.Place, Pairs: []Pair{{key, inner.Place, &inner}}}
}

// Each returns the items of a list that are not empty. Any other value stands
// for a list of one.
func (n *Node) Each() []*Node {
	switch {
	case n == nil || n.Kind == Null:
		return nil
	case n.Kind == List:
		return slices.DeleteFunc(slices.Clone(n.Items), func(item *Node) bool { return item.Kind == Null })
	default:
		return []*Node{n}
	}
}

// Clone returns a deep copy.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	c := *n
	c.Pairs, c.Items = slices.Clone(n.Pairs), slices.Clone(n.Items)
	for i := range c.Pairs {
		c.Pairs[i].Value = c.Pairs[i].Value.Clone()
	}
	for i := range c.Items {
		c.Items[i] = c.Items[i].Clone()
	}
	return &c
}

// walk calls visit on n and all that it holds.
func (n *Node) walk(visit func(*Node)) {
	visit(n)
	for _, p := range n.Pairs {
		p.Value.walk(visit)
	}
	for _, item := range n.Items {
		item.walk(visit)
	}
}

func (n *Node) walkPlaces(visit func(*Place)) {
	n.walk(func(n *Node) {
		visit(&n.Place)
		for i := range n.Pairs {
			visit(&n.Pairs[i].Place)
		}
	})
}

// MoveTo sets the place of n and of all the nodes within it.
func (n *Node) MoveTo(at Place) { n.walkPlaces(func(p *Place) { *p = at }) }

// Sorted returns a copy with every mapping's keys in order.
func (n *Node) Sorted() *Node {
	c := n.Clone()
	c.walk(func(n *Node) {
		slices.SortFunc(n.Pairs, func(a, b Pair) int { return strings.Compare(a.Key, b.Key) })
	})
	return c
}

// MarshalJSON writes the node, with its keys in their order.
func (n *Node) MarshalJSON() ([]byte, error) { return n.AppendJSON(nil), nil }

// AppendJSON adds the node to b.
func (n *Node) AppendJSON(b []byte) []byte {
	switch n.Kind {
	case Scalar:
		if n.Literal {
			return append(b, n.Text...)
		}
		return appendString(b, n.Text)
	case Mapping:
		b = append(b, '{')
		for i, p := range n.Pairs {
			b = p.Value.AppendJSON(append(appendString(comma(b, i), p.Key), ':'))
		}
		return append(b, '}')
	case List:
		b = append(b, '[')
		for i, item := range n.Items {
			b = item.AppendJSON(comma(b, i))
		}
		return append(b, ']')
	default:
		return append(b, "null"...)
	}
}

func comma(b []byte, i int) []byte {
	if i > 0 {
		return append(b, ',')
	}
	return b
}

func appendString(b []byte, s string) []byte {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return append(append(append(b, '"'), s...), '"')
	}
	quoted, _ := json.Marshal(s) // a string always encodes
	return append(b, quoted...)
}
