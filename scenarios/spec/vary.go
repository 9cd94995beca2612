package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// parseVary reads PATH=VALUES. Commas separate the values, and any value can be a range.
func parseVary(text string) (record.Parameter, *decl.Problem) {
	path, list, _ := strings.Cut(text, "=")
	p := record.Parameter{Path: strings.TrimSpace(path)}
	if strings.TrimSpace(list) == "" || slices.Contains(strings.Split(p.Path, "."), "") {
		return p, &decl.Problem{What: "a parameter is PATH=A,B,C or PATH=FROM..TO:STEP", Hint: "write one such as api.watchDelay.Pod=0s..3s:500ms"}
	}
	units := unitsAt(p.Path)
	for _, item := range splitValues(list) {
		texts := []string{item}
		if item == "" {
			return p, &decl.Problem{What: "a value is missing", Hint: "remove the extra comma, and put no space after one unless the whole is in quotes"}
		} else if isRange(item) {
			var problem *decl.Problem
			texts, problem = units.expand(item)
			if problem != nil {
				return p, problem
			}
		}
		for _, text := range texts {
			p.Levels = append(p.Levels, units.level(text))
		}
		if len(p.Levels) > MaxPoints {
			return p, tooManyPoints("this is more than " + strconv.Itoa(MaxPoints) + " values")
		}
	}
	return p, checkDistinct(p.Levels)
}

func tooManyPoints(what string) *decl.Problem {
	return &decl.Problem{What: fmt.Sprintf("%s, past the limit of %d points", what, MaxPoints), Hint: "use a larger step or a shorter range, and then sweep the part that matters with a smaller step"}
}

// splitValues splits at the commas that are outside brackets and quotes.
func splitValues(list string) []string {
	var items []string
	var quote rune
	start, depth := 0, 0
	for i, r := range list {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case (r == '"' || r == '\'') && (depth > 0 || strings.TrimSpace(list[start:i]) == ""):
			quote = r
		case r == '{' || r == '[':
			depth++
		case r == '}' || r == ']':
			depth--
		case r == ',' && depth <= 0:
			items, start = append(items, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return append(items, strings.TrimSpace(list[start:]))
}

// isRange distinguishes a range from YAML, and from a path that starts with ../.
func isRange(item string) bool {
	return strings.Contains(item, "..") && strings.IndexAny(item, `{["'`) != 0 && !strings.Contains(item, "../") && !strings.Contains(item, `..\`)
}

func checkDistinct(levels []record.Level) *decl.Problem {
	type identity struct {
		number float64
		word   string
	}
	seen := map[identity]string{}
	for _, level := range levels {
		id := identity{number: level.Number}
		if !level.IsNumber {
			id.word = level.Text
		}
		switch first, twice := seen[id]; {
		case twice && first == level.Text:
			return &decl.Problem{What: first + " is given twice", Hint: "remove one"}
		case twice:
			return &decl.Problem{What: first + " and " + level.Text + " are the same value", Hint: "remove one"}
		}
		seen[id] = level.Text
	}
	return nil
}
