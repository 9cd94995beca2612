package player

import (
	"html"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/loopsim/loopsim/plots/internal/markdown"
)

// renderLesson turns Markdown into HTML that loads nothing.
func renderLesson(source string) (string, error) {
	md := goldmark.New(goldmark.WithParser(markdown.NewParser()),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(addressParser{}, 999))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(safeRenderer{}, 0))))
	var b strings.Builder
	err := md.Convert([]byte(source), &b)
	return b.String(), err
}

// safeRenderer renders an image as its description and address, so that the page loads nothing. It renders an autolink as a
// link only if it is HTTP or HTTPS.
type safeRenderer struct{}

func (safeRenderer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindImage, renderImage)
	r.Register(ast.KindAutoLink, renderAutoLink)
}

func renderImage(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	text := "[image: "
	if !entering {
		text = " (" + html.EscapeString(string(n.(*ast.Image).Destination)) + ")]"
	}
	_, err := w.WriteString(text)
	return ast.WalkContinue, err
}

func renderAutoLink(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	text := html.EscapeString(string(n.(*ast.AutoLink).Label(source)))
	if strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://") {
		text = `<a href="` + text + `">` + text + "</a>"
	}
	_, err := w.WriteString(text)
	return ast.WalkContinue, err
}
