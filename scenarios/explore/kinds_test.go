package explore

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/spec"
)

func TestIncidentsOnDeclaredKinds(t *testing.T) {
	for _, c := range []struct{ file, lane, invariant, why string }{
		{"renewal.yaml", "issuer", "one-order", "counted 0 Orders in a cache"},
		{"buckets.yaml", "early", "no-leaked-bucket", "crashed"},
		{"buckets.yaml", "early", "converges", "still terminating"},
		{"buckets.yaml", "late", "", ""},
	} {
		t.Run(c.lane+" "+c.invariant, func(t *testing.T) {
			path := filepath.Join("testdata", c.file)
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			s, err := spec.Parse(path, data, spec.Options{Only: []string{c.lane}})
			if err != nil {
				t.Fatal(err)
			}
			o := Options{Trials: 300, Classes: All()}
			if c.invariant != "" {
				o.Invariants = []string{c.invariant}
			}
			r, err := Lane(t.Context(), s, &s.Lanes[0], o)
			switch {
			case err != nil:
				t.Fatal(err)
			case c.invariant == "" && r.Finding == nil:
				return
			case r.Finding == nil || r.Finding.Violation.Invariant != c.invariant || len(r.Finding.Faults) != 1:
				t.Fatalf("found %+v, want %q with one fault", r.Finding, c.invariant)
			}
			// The example has been read back from its own text, which may name no file, and run again.
			if why := fmt.Sprintf("%+v", r.Example.Why); !r.Example.Explained || !strings.Contains(why, c.why) {
				t.Errorf("the explanation lacks %q:\n%s", c.why, why)
			}
		})
	}
}
