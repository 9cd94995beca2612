package engine

import (
	"errors"

	"github.com/loopsim/loopsim/scenarios/experiment"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// The types in this file are declared for the page's script in plots/internal/player/live.d.ts.

// Source is what a page sends back with each request.
type Source struct {
	// Version is that of the program which wrote the page.
	Version Version `json:"version"`
	Name    string  `json:"name"`
	// Scenario is the resolved scenario, as JSON.
	Scenario string `json:"scenario"`
	Theme    string `json:"theme"`
}

// Op is what a request asks for.
type Op string

// The operations.
const (
	OpRun       Op = "run"       // the data to draw
	OpChoices   Op = "choices"   // what can be injected at a time, and done to a target
	OpWhy       Op = "why"       // the explanation of a lane at a time
	OpDownload  Op = "download"  // the experiment as a scenario file
	OpRecording Op = "recording" // its run in full, by which two engines can be compared
)

// Request is a question about one experiment.
type Request struct {
	Source
	Op Op `json:"op"`
	// Experiment is in its text form. The Edits are made to it first, in order.
	Experiment string `json:"experiment"`
	Edits      []Edit `json:"edits"`
	// Time is the cursor's, in seconds.
	Time   float64            `json:"time"`
	Lane   string             `json:"lane"`
	Target *experiment.Target `json:"target"`
	// MomentOf, unless empty, asks for only what is on the screen at the cursor, with the cluster views of these lanes.
	MomentOf []string `json:"momentOf"`
}

// Edit changes an experiment in one way.
type Edit struct {
	// Slide is the path of a slider that moves to Value.
	Slide string `json:"slide,omitempty"`
	Value string `json:"value,omitempty"`
	// Add is a change in its text form, from an [Offer].
	Add string `json:"add,omitempty"`
	// Inject is an action to inject At a time in seconds, with Options as the user typed them.
	Inject  *experiment.Action `json:"inject,omitempty"`
	Options string             `json:"options,omitempty"`
	At      float64            `json:"at,omitempty"`
	// Remove is the number of a change, from 1.
	Remove int  `json:"remove,omitempty"`
	Undo   bool `json:"undo,omitempty"`
	Reset  bool `json:"reset,omitempty"`
}

// Response has either Problems, or the field for the request's Op.
type Response struct {
	Problems []Problem `json:"problems,omitempty"`
	Run      *Run      `json:"run,omitempty"`
	Choices  *Choices  `json:"choices,omitempty"`
	Why      *Why      `json:"why,omitempty"`
	File     *File     `json:"file,omitempty"`
	// data is the player's data for a Run, as JSON. It is sent as the field "data".
	data []byte
}

// Problem is a mistake, with its place in a file if it has one.
type Problem struct {
	Where  string `json:"where,omitempty"`
	Source string `json:"source,omitempty"`
	What   string `json:"what"`
	Hint   string `json:"hint,omitempty"`
}

// ProblemsOf returns the first few problems of an error.
func ProblemsOf(err error) []Problem {
	const most = 10
	found, ok := errors.AsType[spec.Problems](err)
	if !ok {
		return []Problem{{What: err.Error()}}
	}
	var problems []Problem
	for _, p := range found[:min(len(found), most)] {
		problems = append(problems, Problem{Where: p.Where(), Source: p.Source, What: p.What, Hint: p.Hint})
	}
	return problems
}

// Run describes the experiment that was run.
type Run struct {
	Experiment string   `json:"experiment"`
	Changes    []Change `json:"changes"`
	Sliders    []Slider `json:"sliders"`
}

// Change is one change of an experiment, in words.
type Change struct {
	Text string `json:"text"`
	// Missed means that it is an action which hit nothing.
	Missed bool `json:"missed,omitempty"`
}

// Slider is a [spec.Slider] at the experiment's value.
type Slider struct {
	Path    string   `json:"path"`
	Label   string   `json:"label"`
	Values  []string `json:"values"`
	Current int      `json:"current"`
}

// Choices are what a user can inject at a time.
type Choices struct {
	Title   string              `json:"title"`
	At      float64             `json:"at"`
	Offers  []Offer             `json:"offers"`
	Actions []experiment.Action `json:"actions"`
}

// Offer is an action on the request's target.
type Offer struct {
	Text string `json:"text"`
	// Here is the change for the target's lane. Everywhere, unless empty, is the change for every lane that has the target.
	Here       string `json:"here"`
	Everywhere string `json:"everywhere,omitempty"`
}

// Why is an explanation, as lists of sentences under headings.
type Why struct {
	Title    string    `json:"title"`
	Sections []Section `json:"sections"`
}

// Section is a heading and its lines.
type Section struct {
	Heading string `json:"heading"`
	Lines   []Line `json:"lines"`
}

// Line is a sentence after a label, which is a verdict's mark or the time At.
type Line struct {
	Label string       `json:"label"`
	At    *record.Time `json:"at,omitempty"`
	Text  string       `json:"text"`
}

// File is something to download.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}
