package plots

import (
	"strings"
	"testing"
)

func TestAResponseSaysWhichCopyActsAndHowLongNoneDoes(t *testing.T) {
	got := words(named(views(t, recording(t, "leader-election"), ofKind(Response))[0], "standing"))
	for _, want := range []string{"elected, copy 1 acts", "elected, copy 2 takes over after a gap of 17.3s", "both-active, copy 2 acts", "one-copy, no copy acts for 2m"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
