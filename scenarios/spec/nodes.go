package spec

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
)

func scalar(text string) *tree.Node { return scalarAt(text, tree.Place{}) }

func scalarAt(text string, at tree.Place) *tree.Node {
	return &tree.Node{Kind: tree.Scalar, Place: at, Text: text}
}

func mappingOf(keysAndValues ...string) *tree.Node {
	n := &tree.Node{Kind: tree.Mapping}
	for pair := range slices.Chunk(keysAndValues, 2) {
		n.Put(pair[0], scalar(pair[1]))
	}
	return n
}

func textOf(n *tree.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}

// nodeAt returns the value at a path of keys, with dots between them, or nil.
func nodeAt(n *tree.Node, path string) *tree.Node {
	for key := range strings.SplitSeq(path, ".") {
		n = n.Get(key)
	}
	return n
}

func removeKeys(mapping *tree.Node, keys ...string) {
	mapping.Pairs = slices.DeleteFunc(mapping.Pairs, func(p tree.Pair) bool { return decl.Index(keys, p.Key) >= 0 })
}

// removeExtensionKeys removes the keys that are for editors, and for anchors to be defined under.
func removeExtensionKeys(root *tree.Node) {
	root.Pairs = slices.DeleteFunc(root.Pairs, func(p tree.Pair) bool { return p.Key == "$schema" || strings.HasPrefix(p.Key, "x-") })
}
