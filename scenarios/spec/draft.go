package spec

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
)

// Draft returns a scenario file as the start of another, comments and all. The
// keys that are true only of the original are commented out: its name, its
// chapter, and what it expects and suggests.
func Draft(file string, data []byte) (string, error) {
	if _, err := Parse(file, data, Options{}); err != nil {
		return "", err
	}
	lines := tree.Lines(data)
	root, _ := tree.Parse(lines)
	if root.Flow {
		return "", Problems{{File: file, What: "a scenario in braces has no lines to comment out", Cure: "copy the file, and remove its expect"}}
	}
	for _, p := range root.Pairs {
		if decl.Index([]string{"name", "chapter", "expect", "try"}, p.Key) < 0 {
			continue
		}
		end := len(lines)
		if next := slices.IndexFunc(root.Pairs, func(q tree.Pair) bool { return q.Line > p.Line }); next >= 0 {
			end = root.Pairs[next].Line - 1
		}
		for i := p.Line - 1; i < end; i++ {
			if strings.TrimSpace(lines[i]) != "" && lines[i][0] != '#' {
				lines[i] = "# " + lines[i]
			}
		}
	}
	return strings.Join(lines, "\n"), nil
}
