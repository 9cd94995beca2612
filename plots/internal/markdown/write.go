package markdown

import (
	"regexp"
	"strings"
	"unicode"
)

// Write returns blocks as Markdown that means the same in CommonMark, Marp and pandoc. It has no HTML, no pictures
// and no headings, so a user's text cannot load a file or begin a slide.
func Write(blocks []Block) string {
	var out strings.Builder
	for i, b := range blocks {
		if i > 0 && (b.Marker == "" || blocks[i-1].Depth == 0) {
			out.WriteString("\n")
		}
		indent := strings.Repeat("    ", b.Depth)
		if b.Marker != "" {
			marker := strings.Replace(b.Marker, Bullet, "-", 1)
			out.WriteString(indent[4:] + marker + strings.Repeat(" ", max(4-len(marker), 1)))
		} else {
			out.WriteString(indent)
		}
		if b.Runs == nil {
			out.WriteString(strings.ReplaceAll(Fenced("", b.Listing), "\n", "\n"+indent))
		}
		for _, run := range b.Runs {
			out.WriteString(run.markdown())
		}
		out.WriteString("\n")
	}
	return out.String()
}

func (r Run) markdown() string {
	core := strings.TrimSpace(r.Text)
	if core == "" {
		return r.Text
	}
	before, after := r.Text[:len(r.Text)-len(strings.TrimLeftFunc(r.Text, unicode.IsSpace))], r.Text[len(strings.TrimRightFunc(r.Text, unicode.IsSpace)):]
	if r.Code {
		ticks := backticks(core, 1)
		if len(ticks) > 1 {
			core = " " + core + " "
		}
		core = ticks + core + ticks
	} else {
		core = Escape(core)
	}
	if r.Bold {
		core = "**" + core + "**"
	}
	if strings.HasPrefix(r.Link, "https://") || strings.HasPrefix(r.Link, "http://") {
		core = "[" + core + "](" + strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", `"`, "%22").Replace(r.Link) + ")"
	}
	return before + core + after
}

// backticks returns at least the given number of backticks, and more than a text has in a row.
func backticks(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}

// Fenced returns a code block.
func Fenced(language, code string) string {
	fence := backticks(code, 3)
	return fence + language + "\n" + code + "\n" + fence
}

// Escape returns plain text as one line of Markdown.
func Escape(text string) string {
	var b strings.Builder
	var previous rune
	for i, r := range strings.Join(strings.Fields(text), " ") {
		if unicode.IsControl(r) {
			continue
		}
		// Pandoc reads $, ^, ~, @, braces, -- and ::: as markup too.
		if strings.ContainsRune("\\`*_[]<>&#$^~@{}|", r) || strings.ContainsRune("-:+=%(", r) && i == 0 || r == '-' && previous == '-' {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		previous = r
	}
	return regexp.MustCompile(`^(\d+|[a-zA-Z]|[ivxIVX]+)([.)] )`).ReplaceAllString(b.String(), `$1\$2`) // or it would begin a list
}
