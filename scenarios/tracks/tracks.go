package tracks

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/exercises"
)

// Name is the name of a track.
type Name string

// The tracks.
const (
	Course   Name = "course"
	Talk     Name = "talk"
	Workshop Name = "workshop"
)

// Names are the choices, the default first.
var Names = []Name{Course, Talk, Workshop}

// Track is a selection from the course, in the order in which it is presented.
type Track struct {
	Name         Name
	Title, About string
	Stops        []Stop
}

// StopKind says what happens at a stop.
type StopKind int

// These are the kinds of stop.
const (
	Aside StopKind = iota // an opening, a break or a close
	Lesson
	Exercise
)

// Stop is one item on a track's programme.
type Stop struct {
	StopKind StopKind
	// Name is the name of the lesson or the exercise. Chapter is set only for a lesson.
	Name, Title, Chapter string
	// At is the time from the track's start, and Takes is the duration. Both are zero in the whole
	// course, which is not timed.
	At, Takes time.Duration
	// Text opens the stop, and Point closes a lesson. They are paragraphs of Markdown.
	Text, Point string
	Commands    []string
	// Only, unless empty, names the lanes to show on the slides.
	Only []string
	// Figures are kinds of figure to show after the response.
	Figures []string
}

// Load returns a track, with the titles and texts of its lessons and exercises filled in.
func Load(name Name) *Track {
	var t *Track
	switch name {
	case Talk:
		t = talk()
	case Workshop:
		t = workshop()
	default:
		t = course()
	}
	var at time.Duration
	lessons := scenarios.List()
	for i := range t.Stops {
		s := &t.Stops[i]
		s.At, at = at, at+s.Takes
		s.fill(lessons)
	}
	return t
}

// Takes returns how long the whole track lasts, or zero if it is not timed.
func (t *Track) Takes() time.Duration {
	last := t.Stops[len(t.Stops)-1]
	return last.At + last.Takes
}

// Lessons returns the stops that are lessons.
func (t *Track) Lessons() []Stop {
	return slices.DeleteFunc(slices.Clone(t.Stops), func(s Stop) bool { return s.StopKind != Lesson })
}

// Clock formats a stop's start time as hours and minutes.
func (s *Stop) Clock() string {
	return fmt.Sprintf("%d:%02d", s.At/time.Hour, s.At%time.Hour/time.Minute)
}

func (s *Stop) fill(lessons []scenarios.Listing) {
	switch s.StopKind {
	case Lesson:
		l := lessons[slices.IndexFunc(lessons, func(l scenarios.Listing) bool { return l.Name == s.Name })]
		s.Title, s.Chapter, s.Text = l.Title, l.Chapter, section(l.Text, "The question")
		if s.Point == "" {
			s.Point = section(l.Text, "The fix")
		}
		run := "loopsim run " + s.Name
		if len(s.Only) > 0 {
			run += " --only " + strings.Join(s.Only, ",")
		}
		s.Commands = append([]string{run}, s.Commands...)
	case Exercise:
		e, err := exercises.Find(s.Name)
		if err != nil {
			panic(err) // the tracks are compiled in, and tested
		}
		s.Title, s.Text = e.Title, e.Task()
		for _, verb := range []string{"start", "check", "hint"} {
			s.Commands = append(s.Commands, "loopsim exercise "+verb+" "+s.Name)
		}
	case Aside:
	}
}

// section returns what a lesson says under a heading.
func section(lesson, heading string) string {
	_, rest, _ := strings.Cut(lesson, "## "+heading+"\n")
	text, _, _ := strings.Cut(rest, "\n## ")
	return strings.TrimSpace(text)
}

func course() *Track {
	t := &Track{Name: Course, Title: "Feedback loops in Kubernetes", About: "From running Postgres by hand, to fleets"}
	for _, name := range scenarios.Names() {
		t.Stops = append(t.Stops, Stop{StopKind: Lesson, Name: name})
	}
	return t
}
