package plots

import "testing"

func TestABoundIsRuledAndItsBreachMarked(t *testing.T) {
	all := views(t, recording(t, "bounded"), Defaults())
	v := all[len(all)-1]
	if got := words(named(v, "bound")); got != "at most 4" {
		t.Errorf("the rules are named %q: want the near one on the signal shown, alone", got)
	}
	if got := words(named(v, "breach")); got != "limit broken at 9.03s" {
		t.Errorf("the breaches are named %q", got)
	}
}
