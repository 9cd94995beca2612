package decl

import (
	"testing"

	"pgregory.net/rapid"
)

func TestNamesAreTheSameIfTheyFoldAlike(t *testing.T) {
	names := rapid.StringOfN(rapid.RuneFrom([]rune("aAéÉ_- ")), 0, 4, -1)
	rapid.Check(t, func(t *rapid.T) {
		if a, b := names.Draw(t, "a"), names.Draw(t, "b"); Same(a, b) != (Fold(a) == Fold(b)) {
			t.Fatalf("Same(%q, %q) is %v", a, b, Same(a, b))
		}
	})
}
