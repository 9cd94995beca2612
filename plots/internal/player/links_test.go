package player

import (
	"strings"
	"testing"
)

func TestWebAddressesBecomeLinks(t *testing.T) {
	for source, want := range map[string]string{
		"See github.com/a/b_c/issues/1.":       `See <a href="https://github.com/a/b_c/issues/1">github.com/a/b_c/issues/1</a>.`,
		"In\ngithub.com/a/b, and":              "In\n" + `<a href="https://github.com/a/b">github.com/a/b</a>, and`,
		"(http://example.org?a=1&b=2)":         `(<a href="http://example.org?a=1&amp;b=2">http://example.org?a=1&amp;b=2</a>)`,
		"[see https://a.org/b](https://c.org)": `<a href="https://c.org">see https://a.org/b</a>`,
		"the label app.kubernetes.io/name":     "the label app.kubernetes.io/name",
		"`go get github.com/a/b`":              "<code>go get github.com/a/b</code>",
		`https://a.org/"onclick="x`:            `<a href="https://a.org/">https://a.org/</a>&quot;onclick=&quot;x`,
	} {
		got, err := renderLesson(source)
		if err != nil || strings.TrimSpace(got) != "<p>"+want+"</p>" {
			t.Errorf("%q gives %s and the error %v, want %s", source, got, err, want)
		}
	}
}
