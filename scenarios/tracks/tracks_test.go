package tracks

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios/exercises"
)

func TestATrackTakesTheTimeThatItPromises(t *testing.T) {
	for name, want := range map[Name]time.Duration{Course: 0, Talk: 30 * time.Minute, Workshop: 2 * time.Hour} {
		if got := Load(name).Takes(); got != want {
			t.Errorf("the %s takes %v, want %v", name, got, want)
		}
	}
}

func TestEveryStopHasSomethingToSay(t *testing.T) {
	for _, name := range Names {
		stops := Load(name).Stops
		for i, s := range stops {
			if s.Title == "" || s.Text == "" || s.StopKind == Lesson && s.Point == "" || strings.Contains(s.Text+s.Point, "## ") {
				t.Errorf("stop %d of the %s: %+v", i, name, s)
			}
			if e, _ := exercises.Find(s.Name); s.StopKind == Exercise && stops[i-1].Name != e.Lesson {
				t.Errorf("the exercise %s does not follow its lesson, %s", s.Name, e.Lesson)
			}
		}
	}
}

func TestTheSpeakersNotesKeepInStep(t *testing.T) {
	for _, name := range []Name{Talk, Workshop} {
		notes, err := os.ReadFile("../../docs/" + string(name) + ".md")
		if err != nil {
			t.Fatal(err)
		}
		var want []string
		for _, s := range Load(name).Stops {
			want = append(want, "## "+s.Clock()+" "+[...]string{Aside: s.Title, Lesson: s.Name, Exercise: "exercise " + s.Name}[s.StopKind])
			for _, command := range s.Commands {
				if s.StopKind != Exercise && !strings.Contains(string(notes), command) {
					t.Errorf("a slide of the %s has %q, and its notes do not", name, command)
				}
			}
		}
		if got := regexp.MustCompile(`(?m)^## .*`).FindAllString(string(notes), -1); !slices.Equal(got, want) {
			t.Errorf("the notes for the %s have\n%q, want\n%q", name, got, want)
		}
	}
}
