package plots

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/loopsim/loopsim/plots/internal/markdown"
	"github.com/loopsim/loopsim/plots/internal/scene"
)

// paragraph wraps a block of text between the edges of the room.
func (p *cardPage) paragraph(b markdown.Block) {
	plain := p.plain(p.size, p.ink.Ink)
	left, y := p.room.Left+float64(b.Depth)*p.size, p.room.Top+plain.Leading()/2
	if b.Marker != "" {
		p.Pen().Text(plain, scene.Pt(left-max(p.size, plain.Measure(b.Marker+" ")), y), scene.Left, b.Marker)
	}
	text := b.Text()
	for start := 0; start < len(text) && y < 2*p.Scene.Height; y += plain.Leading() { // far past the foot, it is known not to fit
		end, x := p.lineEnd(b, text, start, p.room.Right-left), left
		for _, run := range runsBetween(b, start, start+len(strings.TrimRight(text[start:end], " "))) {
			st, words := p.styleOf(run), strings.TrimLeft(run.Text, " ")
			x += st.Measure(run.Text) - st.Measure(words)
			p.Pen().Text(st, scene.Pt(x, y), scene.Left, strings.TrimRight(words, " "))
			x += st.Measure(words)
		}
		start = end
	}
	p.room.Top = y - plain.Leading()/2
}

func (p *cardPage) styleOf(run markdown.Run) scene.Style {
	st := p.plain(p.size, p.ink.Ink)
	st.Bold, st.Mono = run.Bold, run.Code
	if run.Code {
		st.Size, st.Color = 0.92*p.size, p.ink.Calm
	}
	return st
}

// lineEnd returns where the line that begins at start ends. Lines break where Unicode allows it, so text without
// spaces wraps too, but not at a hyphen or a slash within a word.
func (p *cardPage) lineEnd(b markdown.Block, text string, start int, width float64) int {
	widthTo := func(end int) (sum float64) {
		for _, run := range runsBetween(b, start, start+len(strings.TrimRight(text[start:end], " "))) {
			sum += p.styleOf(run).Measure(run.Text)
		}
		return sum
	}
	fits, state := start, -1
	for end := start; end < len(text); {
		var segment string
		segment, _, _, state = uniseg.FirstLineSegmentInString(text[end:], state)
		end += len(segment)
		if widthTo(end) > width {
			break
		}
		if end == len(text) || !strings.ContainsAny(segment[len(segment)-1:], "-/") {
			fits = end
		}
	}
	if fits == start { // one word is wider than the line
		head, _ := p.bold(p.size, p.ink.Ink).Split(text[start:], 0.8*width)
		fits += len(head)
	}
	return fits
}

// runsBetween returns the part of a block between two offsets in its text.
func runsBetween(b markdown.Block, start, end int) (runs []markdown.Run) {
	for _, run := range b.Runs {
		size := len(run.Text)
		if from, to := max(start, 0), min(end, size); from < to {
			run.Text = run.Text[from:to]
			runs = append(runs, run)
		}
		start, end = start-size, end-size
	}
	return runs
}
