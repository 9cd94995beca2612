package tree

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Data converts a node to nil, bool, string, json.Number, []any or map[string]any. A scalar without
// quotes is a number or a boolean if it reads as one. Data marks each scalar with the type that it
// found, so that the node keeps its meaning when it is written out and read again.
func (n *Node) Data(maxDepth int) (value any, errs []Error) {
	if maxDepth == 0 && (n.Kind == Mapping || n.Kind == List) {
		return nil, []Error{{n.Place, "this is nested too deeply", "flatten it"}}
	}
	switch n.Kind {
	case Scalar:
		return n.scalarData(), nil
	case List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			data, itemErrs := item.Data(maxDepth - 1)
			items[i], errs = data, append(errs, itemErrs...)
		}
		return items, errs
	case Mapping:
		fields := make(map[string]any, len(n.Pairs))
		for _, p := range n.Pairs {
			if _, twice := fields[p.Key]; twice {
				errs = append(errs, Error{p.Place, fmt.Sprintf("%q is given twice", p.Key), "remove one, or merge the two"})
			}
			data, fieldErrs := p.Value.Data(maxDepth - 1)
			fields[p.Key], errs = data, append(errs, fieldErrs...)
		}
		return fields, errs
	default:
		return nil, nil
	}
}

func (n *Node) scalarData() any {
	n.Typed = true
	value, usual := literal(n.Text)
	if value == nil || !n.Plain && !n.Literal {
		return n.Text
	}
	n.Text, n.Literal = usual, true
	return value
}

// literal reads a boolean or a decimal number, and returns it with its spelling in JSON. It returns
// nil for any other text. A number with a leading zero, such as 010, is text.
func literal(text string) (value any, usual string) {
	if lower := strings.ToLower(text); lower == "true" || lower == "false" {
		return lower == "true", lower
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !json.Valid([]byte(text)) {
		return nil, ""
	}
	if _, err := strconv.ParseInt(text, 10, 64); err == nil {
		return json.Number(text), text
	}
	spelled, _ := json.Marshal(x) // it is finite
	return json.Number(spelled), string(spelled)
}

// typedWord writes a scalar of free-form data so that it reads back with the same type.
func (n *Node) typedWord() string {
	if n.Literal {
		return n.Text
	}
	if value, _ := literal(n.Text); value != nil {
		return strconv.Quote(n.Text)
	}
	return word(n.Text)
}
