// Package deck reads a speaker's deck file and theme file, and turns a deck into slides.
//
//	deck.go     what a deck is, and reading one
//	keys.go     the keys of the file
//	code.go     excerpts of source code
//	run.go      loading and running the scenarios that it names
//	slides.go   the slides of each item
//	site.go     the same items as a web site
//	theme.go    the theme file
//
// Every mistake is reported at its place in the file, as in a scenario.
//
// This package is not a stable API.
package deck
