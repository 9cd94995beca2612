// Package spec is the scenario file: reading it, checking it, and describing it.
//
// [Parse] is lenient about spelling and strict about meaning. It takes any
// encoding, letter case or way of writing a duration, and refuses whatever it
// does not understand, with every mistake at once and each with its place and
// its hint.
//
// The keys are not listed here. They are declared beside the code that uses
// them and gathered by the catalog; [Schema] and [Outline] come from the same
// declarations that Parse reads by.
//
// This package is not a stable API.
package spec
