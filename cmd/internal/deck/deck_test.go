package deck

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/exercises"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/tracks"
	"github.com/loopsim/loopsim/sim/record"
)

func TestATrackTakesTheTimeThatItPromises(t *testing.T) {
	for name, want := range map[string]time.Duration{tracks.Course: 0, tracks.Talk: 30 * time.Minute, tracks.Workshop: 2 * time.Hour} {
		if got := Track(name).Takes(); got != want {
			t.Errorf("the %s takes %v, want %v", name, got, want)
		}
	}
}

func TestAnExerciseFollowsItsLesson(t *testing.T) {
	items := Track(tracks.Workshop).Items
	for i := range items {
		if e, _ := exercises.Find(items[i].Name); items[i].Kind == Exercise && items[i-1].Name != e.Lesson {
			t.Errorf("the exercise %s does not follow its lesson, %s", e.Name, e.Lesson)
		}
	}
}

func write(t testing.TB, d *Deck, format plots.Format, w io.Writer) {
	t.Helper()
	slides, err := plots.NewDeck(format, plots.Defaults())
	if err == nil {
		_, err = d.Load()
	}
	if err == nil {
		err = d.Fill(slides, func(*record.Recording) {})
	}
	if err != nil {
		t.Fatal(err)
	}
	file, _ := slides.Files("")
	if err := file(w); err != nil {
		t.Fatal(err)
	}
}

func TestTheTracksSlidesAreInPlainWords(t *testing.T) {
	lessontest.Slow(t)
	text := regexp.MustCompile(`<text [^>]*font-size="([\d.]+)"([^>]*)>([^<]*)`)
	cryptic := regexp.MustCompile("(^| )--[a-z]|…|□|`|\\b[a-z]+[A-Z][a-z]+")
	kubernetesNames := strings.NewReplacer("resourceVersion", "", "observedGeneration", "", "lastTransitionTime", "")
	for _, name := range tracks.Names {
		var page bytes.Buffer
		write(t, Track(name), plots.HTML, &page)
		slides := strings.Split(page.String(), `<section class="slide"`)[1:]
		for n, slide := range slides {
			labels := text.FindAllStringSubmatch(slide, -1)
			if labels == nil {
				t.Errorf("slide %d of the %s has no text", n+1, name)
			}
			for _, label := range labels {
				size, _ := strconv.ParseFloat(label[1], 64)
				isCode := strings.Contains(label[2], "Mono")
				if words := kubernetesNames.Replace(html.UnescapeString(label[3])); !isCode && cryptic.MatchString(words) || isCode && size < 26 {
					t.Errorf("slide %d of the %s has %q, in size %g", n+1, name, words, size)
				}
			}
		}
		if name == tracks.Talk && !strings.Contains(slides[1], ">measured output<") {
			t.Error("the talk's second slide is not a closed loop")
		}
	}
}

func TestTheTalkShowsEachFailureAndItsFix(t *testing.T) {
	d := Track(tracks.Talk)
	if _, err := d.Load(); err != nil {
		t.Fatal(err)
	}
	for i := range d.Items {
		it := &d.Items[i]
		hasCluster := false
		for _, f := range it.figures {
			hasCluster = hasCluster || f.kind == plots.Cluster
		}
		if it.Kind == Scenario && (!hasCluster || it.before.sources == nil || it.after.sources == nil) {
			t.Errorf("%s lacks the cluster view, or code from a controller", it.Name)
		}
	}
}

func TestAnExcerpt(t *testing.T) {
	const source = "func a() {\n\tif x {\n\t\ty()\n\n\t}\n}\n"
	for want, c := range map[string]code{
		"if x {\n\ty()\n\n}":   {from: []string{"if"}, to: []string{"}"}},
		"y()":                  {from: []string{"y"}, lines: []int{1}},
		source[:len(source)-1]: {},
	} {
		if got, _, problem := c.excerpt(source, 0); got != want || problem != "" {
			t.Errorf("got %q and %q, want %q", got, problem, want)
		}
	}
}

func TestADeckPastTheLimitIsRefusedBeforeAnythingRuns(t *testing.T) {
	_, err := Read("long.yaml", []byte("title: t\nslides:\n"+strings.Repeat("- fleet\n", MaxItems+1)))
	if want := fmt.Sprintf("long.yaml:%d:3: this item is past the limit", MaxItems+3); err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestTextThatWouldChangeGetsAWarning(t *testing.T) {
	for item, want := range map[string]string{
		"title: Incident #42":                       "3:19: the title is cut short",
		"markdown: '![x](logo.png)'":                "cannot show a picture",
		`markdown: "| a | b |\n| --- | --- |"`:      "cannot show a table",
		`markdown: "    ![x](logo.png) | --- | ok"`: "",
	} {
		d, err := Read("d.yaml", []byte("title: t\nslides:\n- "+item+"\n"))
		if err != nil {
			t.Fatal(err)
		}
		warnings, err := d.Load()
		if err != nil || (want == "") != (len(warnings) == 0) || want != "" && !strings.Contains(warnings.Error(), want) {
			t.Errorf("%s: got %v and %v, want %s", item, warnings, err, want)
		}
	}
}

func TestALaterFiguresNotesLeaveTheLessonsOnTheFirst(t *testing.T) {
	d, err := Read("d.yaml", []byte("title: t\nslides: [{lesson: split-brain, figures: [cluster, {kind: loop, notes: Mine}]}]"))
	if err != nil || d.Items[0].speakersNotes() == "" {
		t.Errorf("the first figure has no notes: %v", err)
	}
}

func FuzzDeck(f *testing.F) {
	f.Add("title: t\nslides: ['# a', {title: b, markdown: '- c `d`', after: {source: level.go, from: func, lines: 2}}, {exercise: crash}]")
	f.Add("title: t\nslides: [{lesson: open-loop, set: {duration: 1m}, lanes: level, fix: true, figures: [loop, {kind: cluster, at: 5s}]}]")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Read(t.TempDir()+"/deck.yaml", []byte(text))
		if err == nil {
			_, err = d.Load()
		}
		if err != nil || d.Runs() > 0 { // a scenario may take any time to run
			return
		}
		slides, _ := plots.NewDeck(plots.Markdown, plots.Defaults())
		if d.Fill(slides, nil) == nil && slides.Slides() != 1+len(d.Items) {
			t.Errorf("%d items gave %d slides", len(d.Items), slides.Slides())
		}
	})
}

func FuzzTheme(f *testing.F) {
	f.Add("base: dark\ncolors: {background: '#123', text: white, lanes: [red, 00ff00]}\nfont: {regular: a.ttf}")
	f.Add("colors:\n  muted: '#777777'\n  lanes:\n  - #fff\n")
	f.Fuzz(func(t *testing.T, text string) {
		o := plots.Defaults()
		if _, err := ReadTheme(t.TempDir()+"/theme.yaml", []byte(text), &o); err == nil && o.Check() != nil {
			t.Errorf("a theme was read, and cannot be drawn: %v", o.Check())
		}
	})
}

// BenchmarkDeck reports what the talk costs as a PDF, as a multiple of running its scenarios and drawing only their figures.
func BenchmarkDeck(b *testing.B) {
	var whole, figures time.Duration
	for b.Loop() {
		start := time.Now()
		write(b, Track(tracks.Talk), plots.PDF, io.Discard)
		whole += time.Since(start)

		start = time.Now()
		d := Track(tracks.Talk)
		slides, _ := plots.NewDeck(plots.PDF, plots.Defaults())
		if _, err := d.Load(); err != nil {
			b.Fatal(err)
		}
		for i := range d.Items {
			if it := &d.Items[i]; it.Kind == Scenario {
				r := lab.Run(it.parsed.Only(it.lanesToRun()), record.Brief)
				it.addFigures(slides, r)
			}
		}
		file, _ := slides.Files("")
		if err := file(io.Discard); err != nil {
			b.Fatal(err)
		}
		figures += time.Since(start)
	}
	b.ReportMetric(float64(whole)/float64(figures), "x-figures")
}
