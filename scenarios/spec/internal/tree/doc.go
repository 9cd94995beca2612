// Package tree reads YAML or JSON into mappings, lists and scalars that
// remember where they were written.
//
// It takes files as people save them, in any usual encoding and with any line
// ending. It expands anchors and merges, and leaves every scalar as its source
// text: what that text means is for the key's declaration to say.
//
// This package is not a stable API.
package tree
