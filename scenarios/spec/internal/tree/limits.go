package tree

import (
	"fmt"

	"github.com/goccy/go-yaml/token"
)

// The limits on a file. The parser's cost grows faster than any of them: it copies a
// mapping's later keys at each key, the rest of the file at each empty value and each
// document, and the path of keys into each value.
const (
	MaxBytes     = 1 << 20
	maxNesting   = 64
	maxNodes     = 250_000 // once aliases are expanded
	maxKeys      = 1000    // of one mapping
	maxPathBytes = 512
	maxEmpty     = 20_000
	maxDocuments = 100
)

func tooDeep(at Place) Error {
	return Error{at, fmt.Sprintf("this is nested past the limit of %d levels", maxNesting), "close the brackets, or flatten the file"}
}

func tooManyKeys(at Place) Error {
	return Error{at, fmt.Sprintf("this mapping is past the limit of %d keys", maxKeys), "check its indentation and its braces"}
}

// level is a list or a mapping that is still open.
type level struct {
	isList, inBrackets bool
	column, keys       int
	// above is the total length of the keys that lead to this level, and key is the length of its latest key.
	above, key int
}

// limitChecker measures a file from its tokens, before the parser reads them.
type limitChecker struct {
	open []level
	// begins is the column at which the latest key or item begins.
	begins                   int
	values, empty, documents int
}

// checkLimits returns an error for the first limit that the tokens exceed.
func checkLimits(tokens token.Tokens) *Error {
	g := limitChecker{open: []level{{column: -1}}}
	for _, t := range tokens {
		g.take(t)
		at, top := placeOf(t), g.top()
		switch {
		case len(g.open)-1 > maxNesting:
			return new(tooDeep(at))
		case top.keys > maxKeys:
			return new(tooManyKeys(at))
		case top.above+top.key > maxPathBytes:
			return &Error{at, fmt.Sprintf("the keys that lead here are past the limit of %d bytes", maxPathBytes), "if this is text, put it in quotes"}
		case g.values > maxNodes:
			return &Error{at, fmt.Sprintf("the file is past the limit of %d values", maxNodes), "use every: for entries that repeat"}
		case g.empty > maxEmpty:
			return &Error{at, fmt.Sprintf("the file is past the limit of %d empty values", maxEmpty), "remove them, or write {} for an action's defaults"}
		case g.documents > maxDocuments:
			return &Error{at, fmt.Sprintf("the file is past the limit of %d documents", maxDocuments), "put each scenario in a file of its own"}
		}
	}
	return nil
}

func (g *limitChecker) top() *level { return &g.open[len(g.open)-1] }

func (g *limitChecker) push(l level) {
	l.above = g.top().above + g.top().key
	g.open = append(g.open, l)
}

func (g *limitChecker) take(t *token.Token) {
	if t.Prev == nil || t.Prev.Position.Line != t.Position.Line || t.Prev.Type == token.SequenceEntryType {
		g.begins = t.Position.Column
	}
	switch t.Type {
	case token.SequenceStartType, token.MappingStartType:
		g.values++
		g.push(level{isList: t.Type == token.SequenceStartType, inBrackets: true})
	case token.SequenceEndType, token.MappingEndType:
		g.endItem(t)
		for closed := false; !closed && len(g.open) > 1; g.open = g.open[:len(g.open)-1] {
			closed = g.top().inBrackets
		}
	case token.CollectEntryType:
		g.endItem(t)
	case token.SequenceEntryType, token.MappingKeyType:
		g.enter(t.Position.Column, t.Type == token.SequenceEntryType)
		g.countIfEmpty(t)
	case token.MappingValueType:
		if !g.top().inBrackets {
			g.enter(g.begins, false)
			g.countIfEmpty(t)
		}
		if t.Prev != nil {
			g.top().key = len(t.Prev.Value)
		}
	case token.DocumentHeaderType, token.DocumentEndType:
		g.documents++
	case token.CommentType:
	default:
		g.values++
	}
}

// enter begins an item of the list, or a key of the mapping, that is indented to a column.
func (g *limitChecker) enter(column int, isList bool) {
	for top := g.top(); !top.inBrackets && (top.column > column || top.column == column && top.isList && !isList); top = g.top() {
		g.open = g.open[:len(g.open)-1]
	}
	if top := g.top(); top.inBrackets || top.column != column || top.isList != isList {
		g.push(level{isList: isList, column: column})
	}
	if !isList {
		g.top().keys++
	}
}

// endItem handles a comma or a closing bracket.
func (g *limitChecker) endItem(t *token.Token) {
	top := g.top()
	if !top.inBrackets || top.isList || t.Prev.Type == token.MappingStartType || t.Prev.Type == token.CollectEntryType {
		return
	}
	if top.key == 0 || t.Prev.Type == token.MappingValueType {
		g.empty++
	}
	top.keys, top.key = top.keys+1, 0
}

// countIfEmpty handles a dash or a colon outside brackets, and counts its value if that is empty.
func (g *limitChecker) countIfEmpty(t *token.Token) {
	next := t.Next
	for next != nil && next.Type == token.CommentType {
		next = next.Next
	}
	if next != nil && next.Position.Line > t.Position.Line && next.Position.Column <= g.top().column {
		g.empty++
	}
}
