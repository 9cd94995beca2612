package term

import (
	"testing"

	"github.com/rivo/uniseg"
)

func TestWhatIsTakenForNarrowIs(t *testing.T) {
	for r := ' '; r < 0x3000; r++ {
		if text := string([]rune{r, r}); isNarrow(r) && uniseg.StringWidth(text) != 2 {
			t.Errorf("two of %q take %d columns", r, uniseg.StringWidth(text))
		}
	}
}
