package spec

import (
	"strings"
	"testing"
)

func TestValuesOfAParameter(t *testing.T) {
	for vary, want := range map[string]string{
		"x=1s,2s,off":                            "1s 2s off",
		"x= a , b":                               "a b",
		"x=0.1..0.7:0.1":                         "0.1 0.2 0.3 0.4 0.5 0.6 0.7",
		"x=-0.2..0.2:0.2":                        "-0.2 0 0.2",
		"x=1e-3..3e-3:1e-3":                      "0.001 0.002 0.003",
		"x=2..5":                                 "2 3 4 5",
		"x=3..3:1":                               "3",
		"x=0..10:4":                              "0 4 8",
		"x=0..1s:0.5s":                           "0s 0.5s 1s",
		"x=0s..1s:250ms":                         "0s 250ms 500ms 750ms 1s",
		"x=1m..2m30s:45s":                        "1m 1m45s 2m30s",
		"x=1 min .. 3 min : 1 min":               "1min 2min 3min",
		"x=off,1s..2s:1s,1h":                     "off 1s 2s 1h",
		"x=10%..30%:10%":                         "10% 20% 30%",
		"x=512Mi..2Gi:512Mi":                     "512Mi 1024Mi 1536Mi 2048Mi",
		"x=500MB..1GB:250MB":                     "500MB 750MB 1000MB",
		"x=1MB/s..2MB/s:500kB/s":                 "1000kB/s 1500kB/s 2000kB/s",
		"x=30/min..1/s:30/min":                   "30/min 60/min",
		"x=14:00..14:10:5m":                      "14:00 14:05 14:10",
		"x=9:59:30..10:00:00:30s":                "09:59:30 10:00:00",
		"x={min: 1s, max: 2s},3s":                "{min: 1s, max: 2s} 3s",
		`x='a,b',"1..2",it's,[1,2]`:              `'a,b' "1..2" it's [1,2]`,
		"x=../a.csv,../b.csv":                    "../a.csv ../b.csv",
		"a.parameters.work_mem=512MB..1GB:512MB": "512MB 1024MB",
		"controllers.hpa.request=500m..1:250m":   "500m 750m 1000m",
	} {
		p, problem := parseVary(vary)
		var texts []string
		for _, l := range p.Levels {
			texts = append(texts, l.Text)
		}
		if got := strings.Join(texts, " "); got != want || problem != nil {
			t.Errorf("%s: got %q and %v, want %q", vary, got, problem, want)
		}
	}
}

func TestAValueIsANumberInTheUnitsOfResults(t *testing.T) {
	for vary, want := range map[string]float64{
		"x=250ms": 0.25, "x=1m30s": 90, "x=5m": 300, "x=0s": 0, "x=1Gi": 1 << 30, "x=5M": 5e6, "x=6MB/min": 1e5, "x=30/min": 0.5, "x=25%": 25, "x=-1.5": -1.5,
		"cluster.parameters.work_mem=4MB": 4 << 20, "controllers.hpa.request=500m": 0.5,
	} {
		if p, _ := parseVary(vary); !p.Levels[0].IsNumber || p.Levels[0].Number != want {
			t.Errorf("%s: got %+v, want %v", vary, p.Levels[0], want)
		}
	}
	for _, word := range []string{"off", "NaN", "Inf", "1e999", "14:05", "3 Pods", "1/2", "{min: 1s}"} {
		if p, _ := parseVary("x=" + word); p.Levels[0].IsNumber {
			t.Errorf("%s is taken for %v", word, p.Levels[0].Number)
		}
	}
}

func TestALongRangeDoesNotDrift(t *testing.T) {
	p, _ := parseVary("x=0..0.9999:0.0001")
	if last := p.Levels[len(p.Levels)-1]; len(p.Levels) != MaxPoints || last.Text != "0.9999" || p.Levels[3000].Text != "0.3" {
		t.Errorf("%d values, the last %+v", len(p.Levels), last)
	}
}

func TestBadValuesAreRefused(t *testing.T) {
	for vary, want := range map[string]string{
		"x":                      "a parameter is PATH=A,B,C",
		"x=":                     "a parameter is PATH=A,B,C",
		"x..y=1":                 "a parameter is PATH=A,B,C",
		"x=1,,2":                 "a value is missing",
		"x=1s,1000ms":            "1s and 1000ms are the same value",
		"x=off,off":              "off is given twice",
		"x=1..3,2":               "2 is given twice",
		"x=1s..3s":               "has no step",
		"x=0.1..0.3":             "has no step",
		"x=1s..3s:0":             "the step is zero",
		"x=1s..3s:0ms":           "the step is zero",
		"x=1..3:-1":              "the step is backward",
		"x=3s..1s:1s":            "runs backward: write 1s..3s:1s",
		"x=3..1:-1":              "runs backward: write 1..3:1",
		"x=1..3s:1s":             "3s is a duration, and 1 is a plain number",
		"x=1s..3Gi:1s":           "1s is a duration, and 3Gi is a size",
		"x=1s..off:1s":           `"off" is not a quantity`,
		"x=1...3":                "a range is FROM..TO:STEP",
		"x=..3:1":                "a range is FROM..TO:STEP",
		"x=0..10000":             "has 10001 values, past the limit of 10000",
		"x=0s..3650d:1ns":        "past the limit of 10000",
		"x=1..9000,10001..19000": "past the limit of 10000",
		"x=0..1e999999999:1":     "not a quantity",
		"x=1kB/s..2GB/h:1GB/h":   "cannot be written exactly in kB/s",
	} {
		if _, problem := parseVary(vary); problem == nil || !strings.Contains(problem.Error(), want) {
			t.Errorf("%s: got %v, want %q", vary, problem, want)
		}
	}
}
