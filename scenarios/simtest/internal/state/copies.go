package state

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// place is one field of one object.
type place struct {
	identity
	path string
}

// valueCopy is a random value, such as a password, and another field that has it in every fault-free run.
type valueCopy struct{ from, to place }

// shortestPart is how long a value must be to count as copied when it is only a part of another, as a password is
// of a URL. A shorter one could be there by chance.
const shortestPart = 8

func holds(text, value string) bool {
	return text == value || len(value) >= shortestPart && strings.Contains(text, value)
}

// varyingValues returns the values of the fields that vary between fault-free runs.
func (r *Reference) varyingValues(end *objectGroups) map[place]string {
	values := map[place]string{}
	for id, group := range end.groups {
		if len(group) != 1 || !slices.ContainsFunc(r.varying, func(rule Rule) bool { return rule.Kind == id.kind }) {
			continue
		}
		for path, value := range end.comparableFields(group, r.given) {
			if !r.varying.cover(id.kind, path) {
				continue
			}
			if text, err := strconv.Unquote(value); err == nil {
				value = text
			}
			if id.kind == "Secret" && strings.HasPrefix(path, "data.") {
				data, _ := base64.StdEncoding.DecodeString(value) // the API server encoded it
				value = string(data)
			}
			values[place{id, path}] = value
		}
	}
	return values
}

func (r *Reference) findCopies(ends []*objectGroups) (copies []valueCopy) {
	runs := make([]map[place]string, len(ends))
	for i, end := range ends {
		runs[i] = r.varyingValues(end)
	}
	places := slices.SortedFunc(maps.Keys(runs[0]), func(a, b place) int {
		if a.identity != b.identity {
			return a.compare(b.identity)
		}
		return strings.Compare(a.path, b.path)
	})
	copied := map[place]bool{}
	for _, from := range places {
		if copied[from] || !isRandom(runs, from) {
			continue
		}
		for _, to := range places {
			if to != from && !slices.ContainsFunc(runs, func(run map[place]string) bool { return run[from] == "" || !holds(run[to], run[from]) }) {
				copies, copied[to] = append(copies, valueCopy{from, to}), runs[0][to] == runs[0][from]
			}
		}
	}
	return copies
}

// isRandom reports whether a value may vary even between runs that have the same clock. Two copies of the time, or
// of a resourceVersion, are equal in every fault-free run too, but a fault may rightly come between them.
func isRandom(runs []map[place]string, p place) bool {
	for i := 2; i < len(runs); i++ {
		if runs[i][p] != runs[i-2][p] {
			return true
		}
	}
	return len(runs) == 2
}

// brokenCopies returns the copies that no longer agree. It shows no value, since most are passwords.
func (r *Reference) brokenCopies(own *objectGroups) (all []Mismatch) {
	if len(r.copies) == 0 {
		return nil
	}
	values := r.varyingValues(own)
	for _, c := range r.copies {
		from, hasFrom := values[c.from]
		to, hasTo := values[c.to]
		if hasFrom && hasTo && !holds(to, from) {
			all = append(all, Mismatch{
				Check: CopiesMatch, Rule: ruleFor(c.to.kind, c.to.path), Path: c.to.path, id: c.to.identity, have: own.groups[c.to.identity],
				Text: fmt.Sprintf("%s does not have the same value in %s as %s has in %s, but it does in every run without faults", c.to.identity, c.to.path, c.from.identity, c.from.path),
			})
		}
	}
	return all
}
