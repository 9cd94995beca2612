package player

import (
	_ "embed" // for the page's parts
	"fmt"
	"html"
	"io"
	"net/url"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/theme"
)

var (
	//go:embed index.html
	indexPage string
	//go:embed index.css
	indexStyle string
)

// Link is a link to a file in the same folder. If To is empty, it is plain text.
type Link struct{ Text, To string }

func (l Link) html() string {
	if l.To == "" {
		return html.EscapeString(l.Text)
	}
	return `<a href="./` + html.EscapeString(url.PathEscape(l.To)) + `">` + html.EscapeString(l.Text) + "</a>"
}

func nav(links []Link) string {
	var b strings.Builder
	for _, l := range links {
		b.WriteString(" " + l.html())
	}
	return b.String()
}

// Index is the first page of a site of players.
type Index struct {
	Title, About string
	Theme        *theme.Theme
	Items        []Item
}

// Item is a row of an index. Its text is Markdown.
type Item struct {
	Heading, Kicker string
	Link            Link
	Text            string
	Commands        []string
	// Picture is a data URL, or empty.
	Picture string
}

// Write writes the index, as one HTML file that loads nothing and has no script.
func (x *Index) Write(w io.Writer) error {
	var b strings.Builder
	heading := ""
	for _, item := range x.Items {
		if item.Heading != heading && item.Heading != "" {
			heading = item.Heading
			fmt.Fprintf(&b, "<h2>%s</h2>\n", html.EscapeString(heading))
		}
		text, err := renderLesson(item.Text)
		if err != nil {
			return err
		}
		if item.Picture != "" {
			text += `<img alt="" src="` + item.Picture + "\">\n"
		}
		if len(item.Commands) > 0 {
			text += "<pre>" + html.EscapeString(strings.Join(item.Commands, "\n")) + "</pre>\n"
		}
		fmt.Fprintf(&b, "<section>\n<p class=\"kicker\">%s</p>\n<div>\n<h3>%s</h3>\n%s</div>\n</section>\n", html.EscapeString(item.Kicker), item.Link.html(), text)
	}
	style := normalizeNewlines(palette(x.Theme) + indexStyle + branding(x.Theme))
	_, err := strings.NewReplacer(
		"{{title}}", html.EscapeString(x.Title),
		"{{about}}", html.EscapeString(x.About),
		"{{styleHash}}", hash(style),
		"{{style}}", style,
		"{{items}}", b.String(),
	).WriteString(w, normalizeNewlines(indexPage))
	return err
}
