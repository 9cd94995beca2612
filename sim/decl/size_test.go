package decl_test

import (
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/decl"
)

func TestSizesAndRates(t *testing.T) {
	for text, want := range map[string]float64{
		"10Gi": 10 << 30, "10GiB": 10 << 30, "10 gib": 10 << 30, "10 GB": 10e9, "10G": 10e9, "1.5Ti": 3 << 39, "512k": 512e3, "1e3 bytes": 1000, "0": 0,
	} {
		got, problem := decl.ParseSize(text)
		again, _ := decl.ParseSize(decl.FormatSize(got))
		if problem != nil || got != want || again != want {
			t.Errorf("%q is %v (%v), and reads back as %v; want %v", text, got, problem, again, want)
		}
	}
	for text, want := range map[string]float64{"5MB/s": 5e6, "5 MiB / s": 5 << 20, "60Mi/min": 1 << 20, "3.6GB/h": 1e6, "300MB/5m": 1e6, "5MB/1s": 5e6, "0": 0} {
		if got, problem := decl.ParseRate(text); problem != nil || got != want {
			t.Errorf("%q is %v (%v), want %v", text, got, problem, want)
		}
	}
}

func TestBadSizesAndRates(t *testing.T) {
	for text, want := range map[string]string{"10": "no unit", "-1Gi": "negative", "1,5Gi": "without commas", "10 Gx": "not a size", "Gi": "not a size", "9000Pi": "limit",
		"512m": "write 512MB or 512Mi", "533 mB": "fraction of a byte", "8Gb": "write 8GB", "8Gib": "write 8GiB"} {
		if _, problem := decl.ParseSize(text); problem == nil || !strings.Contains(problem.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, problem, want)
		}
	}
	for text, want := range map[string]string{"5MB": "not a rate", "5/s": "no unit", "40Mbit/s": "in bits", "40Mb/s": "in bits", "40Mbps": "in bits", "5MB/": "not a rate",
		"533 mB/s": "fraction of a byte", "40kb/s": "write 40KB/s", "5MB/0s": "not a rate"} {
		if _, problem := decl.ParseRate(text); problem == nil || !strings.Contains(problem.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, problem, want)
		}
	}
}

func TestAFrequencyMayCountOverSeveralMinutes(t *testing.T) {
	var got float64
	if _, problem := decl.Frequency(&got).Scalar.Set("600/5m"); problem != nil || got != 2 {
		t.Errorf("got %v (%v), want 2", got, problem)
	}
}

func TestPostgresHasItsOwnMegabyte(t *testing.T) {
	var bytes int64
	if canonical, problem := decl.Memory(&bytes).Scalar.Set("64 MB"); problem != nil || bytes != 64<<20 || canonical != "64MB" {
		t.Errorf("got %d, spelled %q (%v)", bytes, canonical, problem)
	}
}

func TestSizesAreRoundedForReading(t *testing.T) {
	for bytes, want := range map[float64]string{10 << 30: "10Gi", 10e9: "10GB", 8.25 * (1 << 30): "8.25Gi", 123456789: "118Mi", 999: "999B", 1023: "1023B", 0: "0B"} {
		if got := decl.RoundSize(bytes); got != want {
			t.Errorf("%v is %s, want %s", bytes, got, want)
		}
	}
}
