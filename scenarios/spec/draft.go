package spec

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
)

// Draft returns a scenario file, with its comments, as the starting point for a new file. It comments out the keys
// that apply only to the original: name, chapter, expect and try. It rewrites paths to start from the new folder.
// If the files could not be read from there, the draft includes their content instead, and has no comments.
func Draft(file string, data []byte, folder string) (string, error) {
	s, err := Parse(file, data, Options{})
	if err != nil {
		return "", err
	}
	lines := tree.Lines(data)
	root, _ := tree.Parse(lines)
	if root.Flow {
		return "", Problems{{File: file, What: "a scenario in braces has no lines to comment out", Hint: "copy the file, and remove its expect"}}
	}
	if len(s.Files) > 0 && (!movePaths(lines, root, file, folder) || !readsIn(folder, lines)) {
		lines = tree.Lines([]byte(s.Resolved.(*tree.Node).YAML()))
		root, _ = tree.Parse(lines)
	}
	for _, p := range root.Pairs {
		if decl.Index([]string{"name", "chapter", "expect", "try", figureKey, slidersKey}, p.Key) < 0 {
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

func readsIn(folder string, lines []string) bool {
	_, err := Parse(filepath.Join(folder, "draft.yaml"), []byte(strings.Join(lines, "\n")), Options{})
	return err == nil
}

// movePaths rewrites the paths of a scenario's CSV files, scripts and manifests, which start
// from one folder, to start from another. It reports whether it could.
func movePaths(lines []string, root *tree.Node, file, folder string) bool {
	var paths []*tree.Node
	for _, section := range []*tree.Node{root.Get("load"), root.Get("observed")} {
		if section == nil {
			continue
		}
		for _, p := range section.Pairs {
			if n := cmp.Or(p.Value.Get("file"), p.Value); n.Kind == tree.Scalar {
				paths = append(paths, n)
			}
		}
	}
	for _, c := range controllerNodes(root) {
		expandScript(c)
		if isScript(c) && c.Get(sourceKey) == nil {
			paths = append(paths, c.Get(fileKey))
		} else if n := c.Get(manifestKey); n != nil && namesManifest(n) {
			paths = append(paths, n)
		}
	}
	for _, n := range scriptedInvariants(root) {
		if n.Get(sourceKey) == nil {
			paths = append(paths, n.Get(fileKey))
		}
	}
	// Rewrite from right to left, so that a longer path does not shift the remaining paths. Rewrite an anchor's path
	// only once.
	slices.SortFunc(paths, func(a, b *tree.Node) int { return cmp.Or(a.Line-b.Line, b.Column-a.Column) })
	for _, n := range slices.CompactFunc(paths, func(a, b *tree.Node) bool { return a.Place == b.Place }) {
		moved, err := relative(filepath.Join(filepath.Dir(file), n.Text), folder)
		if err != nil {
			return false
		} else if moved == filepath.ToSlash(filepath.Clean(n.Text)) {
			continue
		}
		line := []rune(lines[n.Line-1])
		before, rest := string(line[:min(n.Column-1, len(line))]), string(line[min(n.Column-1, len(line)):])
		written := n.Text
		if !n.Plain && rest != "" {
			written = rest[:1] + written + rest[:1]
		}
		after, found := strings.CutPrefix(rest, written)
		if !found {
			return false
		}
		lines[n.Line-1] = before + strconv.Quote(moved) + after
	}
	return true
}

// relative returns a file's path from a folder or, if there is no such path, its absolute path.
func relative(file, folder string) (string, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	if folder, err = filepath.Abs(folder); err != nil {
		return "", err
	}
	if way, err := filepath.Rel(folder, file); err == nil {
		file = way
	}
	return filepath.ToSlash(file), nil
}
