package plots

import (
	"strings"
	"testing"
)

func TestABoundIsRuledAndItsBreachMarked(t *testing.T) {
	all := views(t, recording(t, "bounded"), Defaults())
	v := all[len(all)-1]
	if got := words(named(v, "bound")); got != "at most 4" {
		t.Errorf("the rules are named %q: want the near one on the signal shown, alone", got)
	}
	if got := words(named(v, "breach")); !strings.Contains(got, "replicas-bounds") || strings.Contains(got, "ready") {
		t.Errorf("the breaches are named %q", got)
	}
}
