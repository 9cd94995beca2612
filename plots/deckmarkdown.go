package plots

import (
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/markdown"
	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/theme"
)

// frontMatter is for Marp. Pandoc ignores it, and would make a second title slide if it had a title.
const frontMatter = `---
marp: true
backgroundColor: "%[1]s"
color: "%[2]s"
style: |
  section { place-content: start stretch; padding: 36px 56px; font-size: 26px; }
  h1 { margin: 0 0 12px; color: %[2]s; font-size: 38px; }
  img { display: block; max-width: 100%%; max-height: 570px; margin: 0 auto; background: none; }
  pre, code { background: %[3]s; color: %[2]s; }
  .notes { display: none; }
---
`

// markdown returns the deck as Markdown for both Marp and pandoc, and the pictures that it links to.
func (d *Deck) markdown(folder string) (File, []Page) {
	var pictures []Page
	link := func(n int, v scene.View, page scene.Page) string {
		name := fmt.Sprintf("slide-%03d.png", n)
		pictures = append(pictures, Page{name, func(w io.Writer) error { return v.PNG(w, page) }})
		return "![](" + strings.NewReplacer("(", "%28", ")", "%29", ":", "%3A").Replace(url.PathEscape(folder)) + "/" + name + ")\n"
	}
	slides := make([]string, len(d.slides))
	for i, s := range d.slides {
		var parts []string
		if s.card == nil {
			parts = []string{heading(s.title), link(i+1, s.view, d.options.page())}
		} else {
			parts = s.card.markdown()
		}
		if s.card != nil && s.card.Picture != nil {
			view, page := pictureAlone(s.card.Picture, s.view.Theme)
			parts = append(parts, link(i+1, view, page))
		}
		slides[i] = strings.Join(append(parts, markdownNotes(s.notes)...), "\n")
	}
	t := d.options.theme()
	text := fmt.Sprintf(frontMatter, theme.Hex(t.Paper), theme.Hex(t.Ink), theme.Hex(t.Tint(t.Muted, 0.1))) + "\n" + strings.Join(slides, "\n---\n\n")
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}, pictures
}

func heading(title string) string {
	if title == "" {
		return ""
	}
	return "# " + markdown.Escape(title) + "\n"
}

// markdown returns the card's heading and blocks. A card with no title has its kicker as its heading.
func (c *Card) markdown() []string {
	title, blocks := c.content()
	parts := []string{heading(strings.Trim(c.Kicker+": "+title, ": "))}
	if len(blocks) > 0 {
		parts = append(parts, markdown.Write(blocks))
	}
	for i, l := range []*Listing{c.Before, c.After} {
		if l != nil {
			parts = append(parts, "**"+markdown.Escape(l.heading([]string{"Before", "After"}[i]))+"**\n", markdown.Fenced(l.Language, strings.ReplaceAll(l.Code, "\t", "  "))+"\n")
		}
	}
	if len(c.Commands) > 0 {
		parts = append(parts, markdown.Fenced("", c.commandListing())+"\n")
	}
	return parts
}

// markdownNotes returns a speaker's notes twice: Marp reads them from a comment, and pandoc from a div.
func markdownNotes(notes string) []string {
	blocks := markdown.Blocks(notes)
	if len(blocks) == 0 {
		return nil
	}
	var plain []string
	for _, b := range blocks {
		plain = append(plain, strings.TrimSpace(b.Marker+" "+b.Text()+b.Listing))
	}
	comment := strings.NewReplacer("-->", "-- >", "--!>", "--! >", "<!--", "<! --").Replace(strings.Join(plain, "\n"))
	// Marp would take a comment that begins with "key: value" as a setting.
	return []string{"<div class=\"notes\">\n", markdown.Write(blocks), "</div>\n", "<!--\nNotes\n" + comment + "\n-->\n"}
}

func pictureAlone(p *Picture, t *theme.Theme) (scene.View, scene.Page) {
	size := p.Pixels.Bounds().Size()
	s := &scene.Scene{Width: float64(size.X), Height: float64(size.Y), Theme: t}
	s.Pen().Picture(p, scene.Box{Right: s.Width, Bottom: s.Height}, scene.Centre)
	return s.Whole(), scene.Page{Width: size.X, Height: size.Y, Transparent: true}
}
