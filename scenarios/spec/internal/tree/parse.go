package tree

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/loopsim/loopsim/sim/decl"
)

// Parse reads a document. It returns a nil node if it could not, and a Null
// one if the document is empty.
func Parse(lines []string) (root *Node, errs []Error) {
	for i, line := range lines {
		if column := strings.IndexByte(line, 0); column >= 0 {
			return nil, []Error{{Place{Line: i + 1, Column: column + 1}, "this is not a text file", "give a scenario in YAML or JSON"}}
		}
	}
	text, errs := prepare(lines)
	text, restore := hideColons(text)
	file, err := parseYAML(text, lines)
	if err != nil {
		err.What = restore(err.What)
		if len(errs) == 0 { // otherwise it is likely to come of our guess at a tab's width
			errs = append(errs, *err)
		}
		return nil, errs
	}
	c := converter{errs: errs, anchors: map[string]*Node{}}
	root = &Node{Place: Place{Line: 1, Column: 1}}
	for _, doc := range file.Docs {
		switch n := c.convert(doc.Body, root.Place, 0); {
		case n.Kind == Null:
		case root.Kind == Null:
			root = n
		default:
			c.fail(n.Place, "a second document begins here", "put each scenario in a file of its own, or remove the --- above")
		}
	}
	if c.exhausted {
		return nil, c.errs
	}
	root.walk(func(n *Node) {
		n.Text = restore(n.Text)
		for i := range n.Pairs {
			n.Pairs[i].Key = restore(n.Pairs[i].Key)
		}
	})
	if len(errs) > 0 { // each tab was widened to two spaces
		root.walkPlaces(func(p *Place) {
			line := lines[min(p.Line, len(lines))-1]
			p.Column -= strings.Count(line[:len(line)-len(strings.TrimLeft(line, " \t"))], "\t")
		})
	}
	return root, c.errs
}

// ParseFlag reads the value of a command-line flag: YAML if it opens with a
// bracket or a quote, and otherwise plain text.
func ParseFlag(flag, value string) (*Node, []Error) {
	at := Place{Flag: flag}
	value = strings.TrimSpace(value)
	if strings.IndexAny(value, `{["'`) != 0 {
		return &Node{Kind: Scalar, Plain: true, Place: at, Text: value}, nil
	}
	n, errs := Parse([]string{value})
	for i := range errs {
		errs[i].Place = at
	}
	if n != nil {
		n.walkPlaces(func(p *Place) { *p = at })
	}
	return n, errs
}

func parseYAML(text string, lines []string) (file *ast.File, failure *Error) {
	defer func() {
		if recover() != nil { // the parser does panic on some malformed input
			failure = &Error{Place{Line: 1, Column: 1}, "this file cannot be read as YAML", "check its brackets, quotes and indentation"}
		}
	}()
	tokens := lexer.Tokenize(text)
	if past := checkLimits(tokens); past != nil {
		return nil, past
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err == nil {
		return file, nil
	}
	failure = &Error{Place: Place{Line: 1, Column: 1}, What: err.Error()}
	if yamlErr, ok := errors.AsType[yaml.Error](err); ok && yamlErr.GetToken() != nil {
		failure.Place, failure.What = placeOf(yamlErr.GetToken()), yamlErr.GetMessage()
	}
	explainSyntax(failure, lines)
	return nil, failure
}

// explainSyntax adds a hint to a syntax error.
func explainSyntax(e *Error, lines []string) {
	e.Line = min(max(e.Line, 1), len(lines))
	for i, line := range lines[:e.Line] {
		code, comment, _ := strings.Cut(line, " #")
		if strings.Count(code, "{") > strings.Count(code, "}") && strings.Contains(comment, "}") && !strings.ContainsAny(code, `"'`) {
			e.Place = Place{Line: i + 1, Column: len([]rune(code)) + 2}
			e.What, e.Hint = "this # starts a comment, which hides the closing brace", "put the text in quotes"
			return
		}
	}
	switch has := func(s string) bool { return strings.Contains(e.What, s) }; {
	case has("quote"):
		e.Hint = "close the quote, or put the whole text in the other sort of quotes"
	case has("'}'"), has("']'"), has("flow"):
		e.Hint = "close each { and [, and put commas between their items"
	case has("reserved character"):
		e.Hint = "put the text in quotes"
	case strings.Count(lines[e.Line-1], ": ") > 1 && !strings.Contains(lines[e.Line-1], "{"):
		e.Hint = "put a text that contains a colon in quotes, and each key on a line of its own"
	default:
		e.Hint = "write key: value, with a space after the colon, and indent the keys of a section equally"
	}
	e.What = "this is not valid YAML: " + e.What
}

func placeOf(t *token.Token) Place {
	return Place{Line: t.Position.Line, Column: max(t.Position.Column, 1)}
}

type converter struct {
	errs      []Error
	anchors   map[string]*Node
	nodes     int
	copied    int // bytes of text, by aliases
	exhausted bool
}

func (c *converter) fail(at Place, what, hint string) { c.errs = append(c.errs, Error{at, what, hint}) }

// convert returns the node for n. An empty value is given the place of its key.
func (c *converter) convert(n ast.Node, key Place, depth int) *Node {
	if n == nil || c.exhausted {
		return &Node{Place: key}
	}
	at := placeOf(n.GetToken())
	c.nodes++
	if depth > maxNesting {
		c.errs, c.exhausted = append(c.errs, tooDeep(at)), true
	}
	switch n := n.(type) {
	case *ast.NullNode, *ast.DirectiveNode, *ast.CommentGroupNode:
		return &Node{Place: key}
	case *ast.MappingNode:
		m := c.mapping(n.Values, at, depth)
		m.Flow = n.IsFlowStyle
		if m.Flow {
			m.Place = at
		}
		return m
	case *ast.MappingValueNode:
		return c.mapping([]*ast.MappingValueNode{n}, at, depth)
	case *ast.SequenceNode:
		list := &Node{Kind: List, Place: at}
		for i, item := range n.Values {
			dash := at // which is the place of an empty item
			if !n.IsFlowStyle && i < len(n.Entries) {
				dash = placeOf(n.Entries[i].Start)
			}
			list.Items = append(list.Items, c.convert(item, dash, depth+1))
		}
		return list
	case *ast.MappingKeyNode:
		return c.convert(n.Value, at, depth)
	case *ast.TagNode:
		return c.convert(n.Value, at, depth)
	case *ast.AnchorNode:
		value := c.convert(n.Value, at, depth)
		c.anchors[n.Name.GetToken().Value] = value
		return value
	case *ast.AliasNode:
		return c.expand(n.Value.GetToken().Value, at, depth)
	case *ast.LiteralNode:
		return &Node{Kind: Scalar, Place: at, Text: n.Value.Value}
	default:
		t := n.GetToken()
		return &Node{Kind: Scalar, Place: at, Text: t.Value, Plain: t.Type != token.SingleQuoteType && t.Type != token.DoubleQuoteType}
	}
}

func (c *converter) expand(anchor string, at Place, depth int) *Node {
	value := c.anchors[anchor]
	if value == nil {
		c.fail(at, fmt.Sprintf("no anchor &%s comes before this", anchor), "define the anchor above or, if this is text, put it in quotes")
		return &Node{Place: at}
	}
	depth += c.weigh(value)
	switch {
	case depth > maxNesting:
		c.errs = append(c.errs, tooDeep(at))
	case c.nodes > maxNodes:
		c.fail(at, fmt.Sprintf("aliases expand this file past the limit of %d values", maxNodes), "use fewer aliases within aliases")
	case c.copied > MaxBytes:
		c.fail(at, fmt.Sprintf("aliases expand this file past the limit of %d MiB", MaxBytes>>20), "use fewer aliases of long texts")
	default:
		return value.Clone()
	}
	c.exhausted = true
	return &Node{Place: at}
}

// weigh counts a copy of n toward the limits, and returns how many levels are below it.
func (c *converter) weigh(n *Node) (levels int) {
	c.nodes, c.copied = c.nodes+1, c.copied+len(n.Text)
	for _, p := range n.Pairs {
		c.copied += len(p.Key)
		levels = max(levels, 1+c.weigh(p.Value))
	}
	for _, item := range n.Items {
		levels = max(levels, 1+c.weigh(item))
	}
	return levels
}

func (c *converter) mapping(values []*ast.MappingValueNode, at Place, depth int) *Node {
	m := &Node{Kind: Mapping, Place: at, Pairs: make([]Pair, 0, len(values))}
	var merged []*Node
	for i, v := range values {
		keyPlace := placeOf(v.Key.GetToken())
		if i == 0 {
			m.Place = keyPlace
		}
		if v.Key.IsMergeKey() {
			merged = append(merged, c.convert(v.Value, keyPlace, depth).Each()...)
			continue
		}
		key := c.convert(v.Key, keyPlace, depth+1)
		if key.Kind == Null {
			key.Text = v.Key.GetToken().Value
		}
		m.Pairs = append(m.Pairs, Pair{strings.TrimSpace(key.Text), keyPlace, c.convert(v.Value, keyPlace, depth+1)})
	}
	for _, source := range merged {
		if source.Kind != Mapping {
			c.fail(source.Place, "only a mapping can be merged with <<", "point it at the anchor of a mapping")
		}
	}
	merge(m, merged)
	if len(m.Pairs) > maxKeys {
		c.errs, c.exhausted = append(c.errs, tooManyKeys(at)), true
	}
	return m
}

// merge adds the keys of some mappings to another. A key that is already there wins.
func merge(m *Node, sources []*Node) {
	there, known := map[string]bool{}, 0
	for _, source := range sources {
		for ; known < len(m.Pairs); known++ {
			there[decl.Fold(m.Pairs[known].Key)] = true
		}
		m.Pairs = append(m.Pairs, slices.DeleteFunc(source.Pairs, func(p Pair) bool { return there[decl.Fold(p.Key)] })...)
	}
}
