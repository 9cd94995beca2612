package deck

import (
	"slices"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/sim/decl"
)

// Fields declares the keys of a deck file, for the reference.
func Fields() []decl.Field { return new(Deck).fields() }

func (d *Deck) fields() []decl.Field {
	return []decl.Field{
		decl.Option("version", decl.Count(new(int), 1, 1), "1", "The version of the file format."),
		decl.Required("title", decl.Text(&d.Title), "The title of the first slide, and of the file."),
		decl.Option("subtitle", decl.Text(&d.Subtitle).OrWord("off", func() { d.Subtitle = "" }), "", "Markdown under that title, such as your name."),
		decl.Option("notes", decl.Text(&d.Notes), "", "The speaker's notes for the first slide."),
		decl.Option("theme", decl.Text(&d.theme), "", "A built-in theme or a theme file. The flag --theme replaces it."),
		decl.Required("slides", decl.List(&d.Items, (*Item).declare), "The items, in order. A lesson's name, a scenario's file, or Markdown that begins with # can stand alone."),
	}
}

func (it *Item) declare() decl.Type {
	return decl.Mapping(func() []decl.Field {
		return slices.Concat([]decl.Field{
			decl.Option("lesson", decl.Text(&it.lesson), "", "A built-in lesson."),
			decl.Option("scenario", decl.Text(&it.scenario), "", "A lesson, or the file of a scenario or a recording."),
			decl.Option("exercise", decl.Text(&it.exercise), "", "A built-in exercise, whose task and commands make one slide."),
			decl.Option("markdown", decl.Text(&it.markdown), "", "The text of a slide: paragraphs, lists and code. A heading at its start is the title."),
			decl.Option("image", decl.Text(&it.image), "", "A PNG, JPEG or GIF file to show below that text."),
		}, it.textFields(), it.runFields(), it.drawingFields(), []decl.Field{
			decl.Option("before", it.before.declare(), "", "Code with the mistake, for the slide of the fix or of the Markdown."),
			decl.Option("after", named(it.after.declare(), decl.Repeated), "", "The code that corrects it, with the same keys."),
			decl.Option("commands", decl.List(&it.commands, decl.Text), "", "Shell commands to show on that slide."),
			decl.Option("takes", decl.Duration(&it.Takes), "", "How long the item lasts, for the programme on the index of a site."),
		})
	}).Short("scenario")
}

func named(t decl.Type, name string) decl.Type {
	t.Name = name
	return t
}

// runFields are the keys of an item that only a scenario can use.
func (it *Item) runFields() []decl.Field {
	return []decl.Field{
		decl.Option("set", decl.Type{Name: "list or mapping"}, "", "Settings, as --set takes them: [api.watchDelay.Pod=4s] or {api.watchDelay.Pod: 4s}."),
		decl.Option("with", decl.List(new([]string), decl.Text), "", "Scripts to add as lanes."),
		decl.Option("seed", decl.Text(&it.seed), "", "A seed in place of the scenario's."),
		decl.Option("question", it.question.declare(), "", "A slide before the figures: true for the lesson's question, or your own Markdown."),
		decl.Option("fix", it.fix.declare(), "", "A slide after the figures: true for the lesson's fix, or your own Markdown. Beside code, it is the title."),
		decl.Option("figures", decl.List(&it.figures, (*figure).declare), "", "A slide each: a kind, or a mapping with title, notes and the keys below, which are otherwise the item's. By default there is one figure."),
	}
}

func (f *figure) declare() decl.Type {
	return decl.Type{Name: decl.Repeated, Fields: func() []decl.Field { return slices.Concat(f.textFields(), f.drawingFields()) }}.Short("kind")
}

func (f *figure) textFields() []decl.Field {
	return []decl.Field{
		decl.Option("title", removable(&f.title), "", `The slide's title, in place of the scenario's. "" leaves it out.`),
		decl.Option("notes", decl.Text(&f.notes), "", "The speaker's notes, in Markdown. By default a lesson's own text is its notes."),
	}
}

func (f *figure) drawingFields() []decl.Field {
	return []decl.Field{
		decl.Option("kind", decl.Word(&f.kind, plots.Kinds...), "", "The kind of figure. By default it is the scenario's own figure."),
		decl.Option("lanes", decl.List(&f.lanes, decl.Text), "", "The lanes to show. By default it is all of them."),
		decl.Option("highlight", decl.List(&f.highlight, decl.Text), "", "The lanes to pick out in colour, or all."),
		decl.Option("subtitle", removable(&f.subtitle), "", `A line in place of the caption that tells the outcome. "" leaves that out.`),
		decl.Option("signal", decl.List(&f.signals, decl.Text), "", "The signals of a response."),
		decl.Option("layout", decl.Word(&f.layout, plots.Layouts...), "", "How a response arranges its lanes."),
		decl.Option("build", decl.Word(&f.build, plots.Builds...), "", "Reveals the figure over several slides."),
		decl.Option("from", named(decl.Text(&f.from), "time"), "", "Shows the run from this time."),
		decl.Option("to", named(decl.Text(&f.to), "time"), "", "Shows the run up to this time."),
		decl.Option("at", named(decl.Text(&f.at), "time"), "", "The moment that a cluster figure shows."),
	}
}

// removable is a text that has a default, and that can be left out.
func removable(p **string) decl.Type {
	text := new(string)
	return decl.Text(text).OrWord("off", func() {}).OnSet(func() { *p = text })
}

func (s *section) declare() decl.Type {
	return decl.Type{Name: "true or text", Scalar: &decl.Scalar{Syntax: decl.AnyText, Set: func(text string) (string, *decl.Problem) {
		if _, notBool := decl.Bool(&s.ofLesson).Scalar.Set(text); notBool != nil {
			s.text = text
		}
		return text, nil
	}}}
}
