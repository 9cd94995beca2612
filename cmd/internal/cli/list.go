package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/scenarios/tracks"
)

func newList() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the lessons, in teaching order",
		Long: `List the course by chapter, or the programme of a shorter track: a talk of
30 minutes, or a workshop of two hours, with exercises.`,
		Example:           "  loopsim list\n  loopsim list --track talk\n  loopsim list -o json",
		Args:              argCount(0, 0, "no arguments: choose a track with --track"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var output string
	addChoice(cmd, &output, "output", "o", "as", "table", "json")
	name := addTrack(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		t := tracks.Load(*name)
		if output == "json" {
			return lessonsJSON(cmd.OutOrStdout(), t)
		}
		p := term.NewPage(cmd.OutOrStdout())
		if t.Takes() == 0 {
			printChapters(p, t.Stops)
		} else {
			printProgramme(p, t)
		}
		return p.Flush()
	}
	return cmd
}

func printChapters(p *term.Page, lessons []tracks.Stop) {
	width, chapter := 0, 0
	for i := range lessons {
		width = max(width, len(lessons[i].Name))
	}
	for i := range lessons {
		l := &lessons[i]
		if i == 0 || l.Chapter != lessons[i-1].Chapter {
			chapter++
			if i > 0 {
				p.Line()
			}
			p.Line(p.Paint(term.Bold, fmt.Sprintf("%d. %s", chapter, l.Chapter)))
		}
		p.Hang("  "+p.Paint(term.Accent, term.Left(l.Name, width))+"  ", width+4, term.Plain, l.Title)
	}
	p.Line()
	p.Line("Run one with `loopsim run NAME`, and read it with `loopsim show NAME`.")
	p.Line("For a shorter selection, add `--track talk` or `--track workshop`.")
}

func printProgramme(p *term.Page, t *tracks.Track) {
	const width = 25
	p.Line(p.Paint(term.Bold, t.Title), fmt.Sprintf(", in %.0f minutes", t.Takes().Minutes()))
	p.Line()
	for i := range t.Stops {
		s := &t.Stops[i]
		name := s.Name
		if s.StopKind == tracks.Exercise {
			name = "exercise " + name
		}
		p.Hang("  "+p.Paint(term.Dim, s.Clock())+"  "+p.Paint(term.Accent, term.Left(name, width)), width+8, term.Plain, s.Title)
	}
	p.Line()
	printCommand(p, []string{"loopsim run " + t.Lessons()[0].Name}, "the first lesson")
	printCommand(p, []string{fmt.Sprintf("loopsim deck --track %s --out %[1]s.pdf", t.Name)}, "the slides")
	printCommand(p, []string{fmt.Sprintf("loopsim site --track %s --out %[1]s", t.Name)}, "players for a browser")
}

// lessonsJSON lists a track's lessons. An exercise goes with the lesson that it follows.
func lessonsJSON(w io.Writer, t *tracks.Track) error {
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
	for i := range t.Stops {
		s := &t.Stops[i]
		switch when := (slot{s.At.Seconds(), s.Takes.Seconds()}); s.StopKind {
		case tracks.Lesson:
			list = append(list, lesson{s.Name, s.Title, s.Chapter, when, nil})
		case tracks.Exercise:
			list[len(list)-1].Exercise = &exercise{s.Name, s.Title, when}
		case tracks.Aside:
		}
	}
	return json.NewEncoder(w).Encode(list)
}
