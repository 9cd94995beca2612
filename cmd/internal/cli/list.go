package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/deck"
	"github.com/loopsim/loopsim/cmd/internal/term"
)

func newList() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the lessons, in teaching order",
		Long: `List the lessons to start with, and then the whole course by chapter. --track
gives the programme of a talk of 30 minutes, or of a workshop of two hours.`,
		Example:           "  loopsim list\n  loopsim list --track talk\n  loopsim list -o json",
		Args:              argCount(0, 0, "no arguments: choose a track with --track"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var output string
	addChoice(cmd, &output, "output", "o", "as", "table", "json")
	name := addTrack(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		t := deck.Track(*name)
		if output == "json" {
			return lessonsJSON(cmd.OutOrStdout(), t)
		}
		p := term.NewPage(cmd.OutOrStdout())
		if t.Takes() == 0 {
			printCourse(p, t.Items)
		} else {
			printProgramme(p, t, *name)
		}
		return p.Flush()
	}
	return cmd
}

// printCourse prints the lessons of the built-in talk, as the place to start, and then every chapter.
func printCourse(p *term.Page, lessons []deck.Item) {
	width, chapter := 0, 0
	for i := range lessons {
		width = max(width, len(lessons[i].Name))
	}
	printLesson := func(l *deck.Item) {
		p.Hang("  "+p.Paint(term.Accent, term.Left(l.Name, width))+"  ", width+4, term.Plain, l.Title)
	}
	p.Line(p.Paint(term.Bold, "Start here: the lessons of the talk"))
	talk := deck.Track("talk").Items
	for i := range talk {
		if j := slices.IndexFunc(lessons, func(l deck.Item) bool { return l.Name == talk[i].Name }); j >= 0 {
			printLesson(&lessons[j])
		}
	}
	for i := range lessons {
		l := &lessons[i]
		if i == 0 || l.Chapter != lessons[i-1].Chapter {
			chapter++
			p.Line()
			p.Line(p.Paint(term.Bold, fmt.Sprintf("%d. %s", chapter, l.Chapter)))
		}
		printLesson(l)
	}
	p.Line()
	p.Line("Run one with `loopsim run NAME`, and read it with `loopsim show NAME`.")
	p.Line("For a shorter selection, add `--track talk` or `--track workshop`.")
}

func printProgramme(p *term.Page, t *deck.Deck, track string) {
	const width = 25
	p.Line(p.Paint(term.Bold, t.Title), fmt.Sprintf(", in %.0f minutes", t.Takes().Minutes()))
	p.Line()
	for i := range t.Items {
		s := &t.Items[i]
		name := s.Name
		if s.Kind == deck.Exercise {
			name = "exercise " + name
		}
		p.Hang("  "+p.Paint(term.Dim, s.Clock())+"  "+p.Paint(term.Accent, term.Left(name, width)), width+8, term.Plain, s.Title)
	}
	p.Line()
	printCommand(p, []string{"loopsim run " + t.Items[slices.IndexFunc(t.Items, func(it deck.Item) bool { return it.Kind == deck.Scenario })].Name}, "the first lesson")
	printCommand(p, []string{fmt.Sprintf("loopsim deck --track %s --out %[1]s.pdf", track)}, "the slides")
	printCommand(p, []string{fmt.Sprintf("loopsim site --track %s --out %[1]s", track)}, "players for a browser")
}

// lessonsJSON lists a track's lessons. An exercise goes with the lesson that it follows.
func lessonsJSON(w io.Writer, t *deck.Deck) error {
	type slot struct {
		At       float64 `json:"at,omitzero"`
		Duration float64 `json:"duration,omitzero"`
	}
	type exercise struct {
		Name  string `json:"name"`
		Title string `json:"title"`
		slot
	}
	type lesson struct {
		Name    string `json:"name"`
		Title   string `json:"title"`
		Chapter string `json:"chapter"`
		slot
		Exercise *exercise `json:"exercise,omitzero"`
	}
	var list []lesson
	for i := range t.Items {
		s := &t.Items[i]
		switch when := (slot{s.At.Seconds(), s.Takes.Seconds()}); s.Kind {
		case deck.Scenario:
			list = append(list, lesson{s.Name, s.Title, s.Chapter, when, nil})
		case deck.Exercise:
			list[len(list)-1].Exercise = &exercise{s.Name, s.Title, when}
		case deck.Text:
		}
	}
	return json.NewEncoder(w).Encode(list)
}
