package deck

import "testing"

func TestAnExcerptThatStopsInsideABlockSaysSo(t *testing.T) {
	for _, c := range []struct {
		excerpts []string
		want     string
	}{
		{[]string{"if a {\n\tb()"}, "if a {\n\tb()\n..."},
		{[]string{"if a {\n\tb()\n}"}, "if a {\n\tb()\n}"},
		{[]string{"if a {", "c()"}, "if a {\n...\nc()"},
		{nil, ""},
	} {
		if got := joinExcerpts(c.excerpts); got != c.want {
			t.Errorf("%q are joined as %q, want %q", c.excerpts, got, c.want)
		}
	}
}
