package tree

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// YAML formats a mapping as a person would. The top two levels have one key on each line. Deeper levels are in
// braces, unless they contain a script.
func (n *Node) YAML() string {
	var b strings.Builder
	for _, p := range n.Pairs {
		b.WriteString(word(p.Key) + ":")
		switch v := p.Value; {
		case v.Kind == Scalar && isBlock(v.Text):
			b.WriteString(" |\n")
			for line := range strings.Lines(v.Text) {
				b.WriteString(strings.TrimRight("  "+strings.TrimSuffix(line, "\n"), " ") + "\n")
			}
		case len(v.Pairs) > 0:
			b.WriteString("\n")
			for _, inner := range v.Pairs {
				b.WriteString("  " + word(inner.Key) + ": " + inner.Value.Inline() + "\n")
			}
		case len(v.Items) > 0:
			b.WriteString("\n")
			writeItems(&b, v.Items, "  ")
		default:
			b.WriteString(" " + v.Inline() + "\n")
		}
	}
	return b.String()
}

func writeItems(b *strings.Builder, items []*Node, indent string) {
	for _, item := range items {
		if !item.hasScript() {
			b.WriteString(indent + "- " + item.Inline() + "\n")
			continue
		}
		lead := indent + "- "
		for _, p := range item.Pairs {
			b.WriteString(lead + word(p.Key) + ":")
			lead = indent + "  "
			if block := scriptBlock(p, lead+"  "); block != "" {
				b.WriteString(block)
			} else if slices.ContainsFunc(p.Value.Items, (*Node).hasScript) {
				b.WriteString("\n")
				writeItems(b, p.Value.Items, lead+"  ")
			} else {
				b.WriteString(" " + p.Value.Inline() + "\n")
			}
		}
	}
}

const scriptKey = "source"

// hasScript reports whether a controller is a script, or has one alongside.
func (n *Node) hasScript() bool {
	return n.Get(scriptKey) != nil || slices.ContainsFunc(n.Pairs, func(p Pair) bool { return slices.ContainsFunc(p.Value.Items, (*Node).hasScript) })
}

// scriptBlock returns a script as a block, or "" if it would not read back the same.
func scriptBlock(p Pair, indent string) string {
	if p.Key != scriptKey {
		return ""
	}
	var b strings.Builder
	b.WriteString(" |\n")
	for line := range strings.Lines(p.Value.Text) {
		if line != "\n" {
			b.WriteString(indent)
		}
		b.WriteString(line)
	}
	back, errs := Parse(Lines([]byte(scriptKey + ":" + b.String())))
	if text := back.Get(scriptKey); errs != nil || text == nil || text.Text != p.Value.Text {
		return ""
	}
	return b.String()
}

// Inline writes a node on one line.
func (n *Node) Inline() string {
	var parts []string
	switch n.Kind {
	case Scalar:
		if n.Typed {
			return n.typedWord()
		}
		return word(n.Text)
	case Mapping:
		for _, p := range n.Pairs {
			parts = append(parts, word(p.Key)+": "+p.Value.Inline())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case List:
		for _, item := range n.Items {
			parts = append(parts, item.Inline())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		return "null"
	}
}

// word formats a string, in quotes unless it is clearly safe without them.
func word(text string) string {
	unsafe := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".-_ ", r)
	}
	if text == "" || strings.ContainsFunc(text, unsafe) || strings.Trim(text, "-. ") != text || strings.EqualFold(text, "null") {
		return strconv.Quote(text)
	}
	return text
}

// isBlock reports whether a text of several lines would read back the same
// from a block.
func isBlock(text string) bool {
	body, ends := strings.CutSuffix(text, "\n")
	lines := strings.Split(body, "\n")
	return ends && len(lines) > 1 && strings.TrimSpace(body) == body && !slices.ContainsFunc(lines, func(line string) bool {
		return strings.HasSuffix(line, " ") || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) })
	})
}
