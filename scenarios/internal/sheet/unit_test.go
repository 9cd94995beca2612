package sheet

import (
	"math"
	"strings"
	"testing"
)

// firstValue reads a column of cells, which are separated by |.
func firstValue(heading, cells string, q Quantity, o Options) (float64, *Problem) {
	text := "time;" + heading + "\n"
	for i, cell := range strings.Split(cells, "|") {
		text += "14:0" + string(rune('0'+i)) + ";" + cell + "\n"
	}
	s, problem := Read([]byte(text), q, o)
	if problem != nil {
		return 0, problem
	}
	return s.Samples[0].Value, nil
}

func checkValue(t *testing.T, heading, cells string, q Quantity, o Options, want float64) {
	t.Helper()
	if got, problem := firstValue(heading, cells, q, o); problem != nil || math.Abs(got-want) > want*1e-12 {
		t.Errorf("%q under %q: got %v (%v), want %v", cells, heading, got, problem, want)
	}
}

// The spellings are those of packages/grafana-data/src/valueFormats in Grafana.
func TestGrafanasUnits(t *testing.T) {
	for prefix, scale := range map[string]float64{
		"f": 1e-15, "p": 1e-12, "n": 1e-9, "µ": 1e-6, "m": 1e-3, "": 1, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "P": 1e15,
		"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40, "Pi": 1 << 50,
	} {
		checkValue(t, "v", "533 "+prefix+"B", Size, Options{}, 533*scale)
		checkValue(t, "v", "533 "+prefix+"B/s", Rate, Options{}, 533*scale)
		checkValue(t, "v ("+prefix+"B/s)", "533", Rate, Options{}, 533*scale)
		checkValue(t, "v", "533 "+prefix+"b|0 b", Size, Options{}, 533*scale/8)
		checkValue(t, "v", "533 "+prefix+"b/s|0 b/s", Rate, Options{}, 533*scale/8)
		if !strings.HasSuffix(prefix, "i") {
			for _, base := range []string{"p/s", "Hz", ""} {
				checkValue(t, "v", "533 "+prefix+base, Frequency, Options{}, 533*scale)
			}
		}
	}
	for seconds, units := range map[float64]string{
		1:  "c/s ops/s req/s rd/s wr/s io/s evt/s msg/s rec/s rows/s cps ops rps wps iops eps mps",
		60: "c/m ops/m req/m rd/m wr/m evts/m msgs/m rec/m rows/m cpm opm rpm wpm epm mpm",
	} {
		for unit := range strings.FieldsSeq(units) {
			for suffix, scale := range map[string]float64{"": 1, "K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12} {
				checkValue(t, "v", "1.20"+suffix+" "+unit, Frequency, Options{}, 1.2*scale/seconds)
			}
			checkValue(t, "v ("+unit+")", "120", Frequency, Options{}, 120/seconds)
			checkValue(t, "v "+unit, "120", Frequency, Options{}, 120/seconds)
		}
	}
	for cell, want := range map[string]float64{"2 K": 2e3, "2 Mil": 2e6, "2 Bil": 2e9, "2 Tri": 2e12, "2 Quadr": 2e15} {
		checkValue(t, "v", cell, Count, Options{}, want)
	}
	for cell, want := range map[string]float64{
		"5 ns": 5e-9, "5 µs": 5e-6, "2 hour": 7200, "2 day": 172800, "1 week": 604800, "1 year": 31536000,
		"1 minute, 30 seconds": 90, "30s:500ms": 30.5, "01h:02m:03s:000ms": 3723, "1 d 02:03:04": 93784,
	} {
		checkValue(t, "v", cell, Duration, Options{}, want)
	}
}

func TestUnitsInHeadings(t *testing.T) {
	for want, headings := range map[float64][]string{
		200: {
			"Throughput (rpm)", "RPM", "rpm web", "web-rpm", "http_rpm", "Requests / min", "requestsPerMinute", "requests_per_minute_avg",
			"Requests/min (web)", "Load (req/min) - prod", "Load [inserts/min]", "Load (avg, rpm)", "Load (per minute)", "requests/min (count)",
		},
		40:      {"requests per 5 min", "Load (req/5m)"},
		200_000: {"Requests per minute (thousands)", "Load (krpm)", "K req/min", "thousands of requests per minute", "Load (kreq/min)"},
		12000: {
			"Load", "Load (prod)", "Load (db-0)", "Load (default/web)", "Load (https)", "GET /api/users", "reads/writes", "pod/web-0",
			"sum(rate(http_requests_total[5m]))", "rpm_downloads_per_second", "Request rate (5m)", "req/s (5m)", "Daily peak (req/s)", "Requests (1s)", "Load (2)", "messages/s",
		},
	} {
		for _, heading := range headings {
			checkValue(t, heading, "12000", Frequency, Options{}, want)
		}
	}
	checkValue(t, "Throughput (rpm)", "12 K|600", Frequency, Options{}, 200)
	checkValue(t, "v", "12 K", Frequency, Options{Unit: "/min"}, 200)
	checkValue(t, "Load (rpm)", "7 req/s", Frequency, Options{}, 7)
	checkValue(t, "Load (req/month)", "7", Frequency, Options{Unit: "/s"}, 7)
	checkValue(t, "size_kb", "7", Size, Options{}, 7000)
	checkValue(t, "used_mb", "7", Size, Options{}, 7e6)
	checkValue(t, "wal (mbps)", "8", Rate, Options{}, 1e6)
	checkValue(t, "v", "5 mb/s", Rate, Options{Unit: "MB/s"}, 5e6)
	checkValue(t, "v", "8 mb/s", Rate, Options{Unit: "millibit/s"}, 1e-3)
	checkValue(t, "Room (°C)", "21", Level, Options{}, 21)
	check(t, "series,time,count\nweb rpm,14:00,120\n", Frequency, Options{}, "0=2")
}

func TestAUnitThatIsNotUnderstoodIsNamed(t *testing.T) {
	for _, c := range []struct {
		heading, cell string
		q             Quantity
		want          string
	}{
		{"Load (req/month)", "5", Frequency, `has "req/month"`},
		{"Load (req/month)", "5 K", Frequency, `has "req/month"`},
		{"requests per month", "5", Frequency, `has "requests/month"`},
		{"Load (req/pod)", "5", Frequency, `has "req/pod"`},
		{"Load (rpd)", "5", Frequency, `has "rpd"`},
		{"Load rpd", "5", Frequency, `has "rpd"`},
		{"Hourly requests", "5", Frequency, `has "Hourly"`},
		{"requests_daily", "5", Frequency, `has "daily"`},
		{"Requests (5m)", "5", Frequency, `has "5m"`},
		{"Requests [1 min]", "5", Frequency, `has "1 min"`},
		{"Load (mreq/s)", "5", Frequency, `has "mreq/s"`},
		{"wal_kb_per_sec", "5", Rate, "kilobits or kilobytes"},
		{"WAL (kb/s)", "5", Rate, "kilobits or kilobytes"},
		{"Load (km/h)", "5", Frequency, `has "km/h"`},
		{"increase(requests[1m])", "5", Frequency, `has "increase"`},
		{"rate(requests[1m]) * 60", "5", Frequency, `has "* 60"`},
		{"Connections (x1000)", "5", Count, `has "x1000"`},
		{"Used (XB)", "5", Size, `has "XB"`},
		{"Used (Gb)", "5", Size, "bits or bytes"},
		{"v", "5 mb/s", Rate, "millibits"},
		{"v", "5 m/s", Rate, `unknown unit "m/s"`},
		{"v", "5 p/s", Rate, "is a number a second"},
		{"v", "5 M", Duration, "is a count"},
	} {
		if _, p := firstValue(c.heading, c.cell, c.q, Options{}); p == nil || !strings.Contains(p.What, c.want) || !strings.Contains(p.Hint, "unit:") {
			t.Errorf("%q under %q: got %v, want %s", c.cell, c.heading, p, c.want)
		}
	}
}
