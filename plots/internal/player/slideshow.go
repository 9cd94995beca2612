package player

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"strings"
	"time"

	"github.com/loopsim/loopsim/plots/internal/theme"
)

var (
	//go:embed slideshow.html
	slideshowPage string
	//go:embed slideshow.css
	slideshowStyle string
	//go:embed slideshow.js
	slideshowScript string
)

// Slideshow is a deck whose slides are already drawn as SVG.
type Slideshow struct {
	Title         string
	Theme         *theme.Theme
	Width, Height float64
	Slides        []Slide
	// FontFaces and Families are CSS, and Definitions is SVG. All the slides share them.
	FontFaces, Families, Definitions string
}

// Slide is a picture, with the frames that play before it comes to rest.
type Slide struct {
	// Notes are Markdown.
	Title, Notes string
	Elements     []string
	Motion       []Frame
}

// Frame is one picture of an animation.
type Frame struct {
	Elements []string
	Hold     time.Duration
}

// motionData is an animation, for slideshow.js. Most of a frame is the same as the one before, so each element is
// stored once, and a frame lists their indexes.
type motionData struct {
	Elements []string `json:"elements"`
	Frames   [][]int  `json:"frames"`
	Holds    []int64  `json:"holds"`
}

func packMotion(frames []Frame) (m motionData) {
	indexes := map[string]int{}
	for _, f := range frames {
		list := make([]int, len(f.Elements))
		for i, e := range f.Elements {
			if _, known := indexes[e]; !known {
				indexes[e], m.Elements = len(m.Elements), append(m.Elements, e)
			}
			list[i] = indexes[e]
		}
		m.Frames, m.Holds = append(m.Frames, list), append(m.Holds, f.Hold.Milliseconds())
	}
	return m
}

// Write writes the deck as one HTML file that loads nothing.
func (s *Slideshow) Write(w io.Writer) error {
	var slides strings.Builder
	for i, slide := range s.Slides {
		notes, err := renderLesson(slide.Notes)
		if err != nil {
			return err
		}
		fmt.Fprintf(&slides, "<section class=\"slide\" aria-label=\"Slide %d: %s\">\n<svg viewBox=\"0 0 %g %g\">%s</svg>\n<aside class=\"notes\">%s</aside>\n",
			i+1, html.EscapeString(slide.Title), s.Width, s.Height, strings.Join(slide.Elements, ""), notes)
		if slide.Motion != nil {
			data, err := json.Marshal(packMotion(slide.Motion)) // it escapes <, so nothing can end the element
			if err != nil {
				return err
			}
			fmt.Fprintf(&slides, "<script type=\"application/json\">%s</script>\n", data)
		}
		slides.WriteString("</section>\n")
	}
	style := normalizeNewlines(palette(s.Theme) + s.FontFaces + "\nsvg { font-family: " + s.Families + "; }\n" + slideshowStyle)
	script := normalizeNewlines(slideshowScript)
	_, err := strings.NewReplacer(
		"{{title}}", html.EscapeString(s.Title),
		"{{styleHash}}", hash(style),
		"{{scriptHash}}", hash(script),
		"{{style}}", style,
		"{{script}}", script,
		"{{definitions}}", s.Definitions,
		"{{slides}}", slides.String(),
	).WriteString(w, normalizeNewlines(slideshowPage))
	return err
}
