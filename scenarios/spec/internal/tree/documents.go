package tree

import (
	"fmt"
	"strings"
)

// Document is one of the documents of a YAML file, not yet parsed.
type Document struct {
	Lines []string
	// above is the number of lines before it in the file.
	above int
}

// Documents splits a file at its --- lines. YAML allows no such line inside a value.
func Documents(lines []string) []Document {
	var documents []Document
	from := 0
	for i, line := range lines {
		if rest, ok := strings.CutPrefix(line, "---"); ok && i > from && (rest == "" || rest[0] == ' ' || rest[0] == '\t') {
			documents, from = append(documents, Document{lines[from:i], from}), i
		}
	}
	return append(documents, Document{lines[from:], from})
}

// Parse is like the function [Parse]. Its places are those of the whole file.
func (d Document) Parse() (*Node, []Error) {
	size := 0
	for _, line := range d.Lines {
		size += len(line) + 1
	}
	if size > MaxBytes+1 {
		return nil, []Error{{Place{Line: d.above + 1, Column: 1}, fmt.Sprintf("this document is past the limit of %d MiB", MaxBytes>>20), "split it into several"}}
	}
	root, errs := Parse(d.Lines)
	for i := range errs {
		errs[i].Line += d.above
	}
	if root != nil {
		root.walkPlaces(func(p *Place) { p.Line += d.above })
	}
	return root, errs
}
