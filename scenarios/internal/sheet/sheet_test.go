package sheet

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func start(text string) *Moment {
	m, problem := ParseMoment(text)
	if problem != nil {
		panic(problem)
	}
	return &m
}

// formatSeries writes samples as "seconds=value".
func formatSeries(s *Series) string {
	var parts []string
	for _, x := range s.Samples {
		parts = append(parts, strconv.FormatFloat(x.At.Seconds(), 'f', -1, 64)+"="+strconv.FormatFloat(x.Value, 'f', -1, 64))
	}
	return strings.Join(parts, " ")
}

func check(t *testing.T, text string, q Quantity, o Options, want string) {
	t.Helper()
	s, problem := Read([]byte(text), q, o)
	if problem != nil {
		t.Errorf("%q: %v", text, problem)
	} else if got := formatSeries(s); got != want || len(s.Warnings) > 0 {
		t.Errorf("%q\n got %s %v\nwant %s", text, got, s.Warnings, want)
	}
}

var utf16Text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Time\tused\r\n14:00\t70.5\r\n14:05\t81\r\n")

var layouts = map[string]struct{ text, column string }{
	"plain":           {"time,used\n14:00,70.5\n14:05,81\n", ""},
	"no header":       {"14:00,70.5\n14:05,81", ""},
	"Grafana, joined": {"\ufeffsep=,\r\n\"Time\",\"db-1\",\"db-10\"\r\n2026-12-18 14:00:00,70.5%,3%\r\n2026-12-18 14:02:00,,4%\r\n2026-12-18 14:05:00,81%,\r\n", "db-1"},
	"Grafana, long": {"sep=;\nSeries;Time;Value\n\"db-0\";\"2026-12-18T14:00:00+01:00\";70.5\n\"db-0\";\"2026-12-18T14:05:00+01:00\";81\n" +
		"\"db-1\";\"2026-12-18T14:00:07+01:00\";null\n\"db-1\";\"2026-12-18T14:05:07+01:00\";9\n", "db-0"},
	"long, by repeated times": {"time,volume,used\n14:00,a,70.5\n14:00,b,5\n14:05,a,81\n14:05,b,6\n", "a"},
	"typed by hand":           {"name,time,used\nDB,14:00,７０．５\ndb,14:05,81％\n", ""},
	"Prometheus":              {"timestamp,used{job=\"pg\",pod=\"db-0\"},used{job=\"pg\",pod=\"db-1\"}\n1797602400,70.5,3\n1797602700,81,NaN\n", "db-0"},
	"value first":             {"value,timestamp\n70.5,1797602400000\n81,1797602700000\n", ""},
	"German spreadsheet":      {"Plattenf\xfcllung, Dezember;;\r\n;;\r\nDatum;Uhrzeit;Belegt\r\n18.12.2026;14:00;70,5\xa0%\r\n;;\r\n18.12.2026;14:05;81\xa0%\r\n", ""},
	"UTF-16 with tabs":        {utf16Text, ""},
	"Markdown":                {"| time | used |\n|---|--:|\n| 14:00 | 70.5 |\n| 14:05 | 81 |\n", ""},
	"psql":                    {" time | used\n------+-----\n 14:00 | 70.5\n 14:05 | 81\n(2 rows)\n", ""},
	"titles and totals":       {"Disk report\nExported,2026-12-19 09:00\n2026-12-18\n\n,time,,used\n,14:00,,70.5\n,14:05,,81\n,Average,,75.75\n", ""},
	"a title with times":      {"From,2026-12-18 14:00,To,2026-12-18 16:00\ntime,used\n14:00,70.5\n14:05,81\nExported 2026-12-19 09:00\n2026-12-19\n", ""},
	"the date once":           {"date,time,used\n18/12/2026,2:00 PM,70.5\n,2:05 PM,81\n", ""},
	"dates at midnight":       {"id,time,date,used\n7,14:00,2026-12-18 00:00:00,70.5\n9,14:05,2026-12-18 00:00:00,81\n", ""},
	"comments":                {"# from node-1\ntime,used\n14:00,70.5\n# paged here\n14:05,81\n", ""},
	"header again":            {"time,used\n14:00,70.5\ntime,used\n14:05,81\n", ""},
	"row of units":            {"time,used\n,ratio\n14:00,0.705\n14:05,0.81\n", ""},
	"column of units":         {"time,value,unit\n14:00,0.705,ratio\n14:05,81,%\n", ""},
	"remarks":                 {"time,used,note\n14:00,70.5,\n14:05,81,\"paged,\nat last\"\n", ""},
	"index column":            {",time,used\n0,14:00,70.5\n1,14:05,81\n", ""},
	"numbers for headings":    {"time,0,1\n14:00,3,70.5\n14:05,4,81\n", "1"},
	"column by number":        {"14:00,3,70.5\n14:05,4,81\n", "3"},
	"newest first":            {"time,used\n14:05,81\n14:00,70.5\n", ""},
	"a row twice":             {"time,used\n14:00,70.5\n14:00,70.5\n14:05,81\n", ""},
	"gaps":                    {"time,used\n14:00,70.5\n14:01,null\n14:02,N/A\n14:03,-\n14:04,NaN\n14:05,81\n14:06\n", ""},
	"spaces and guards":       {"time , used\n '14:00 , =\"70.5\"\n\"14:05\", \"81\"\n", ""},
	"named as the signal":     {"time,load,Disk usage (%)\n14:00,3,70.5\n14:05,4,81\n", ""},
}

func TestLayouts(t *testing.T) {
	for name, c := range layouts {
		t.Run(name, func(t *testing.T) {
			check(t, c.text, Percentage, Options{Column: c.column, Preferred: "diskUsage"}, "0=70.5 300=81")
		})
	}
}

func TestSpellingsOfATime(t *testing.T) {
	for _, cell := range []string{
		"2026-12-18 14:05", "2026-12-18T14:05:00", "2026-12-18T13:05:00.000Z", "2026-12-18 08:05:00-05", "2026-12-18 18:35:00 +0530",
		"2026-12-18 13:05:00 +0000 UTC", "2026-12-18 13:05 UTC", "2026/12/18 14:05", "20261218T130500Z", "20261218140500",
		"12/18/2026 2:05 PM", "12/18/26, 2:05:00\u202fp.m.", "18/12/2026 14:05", "18.12.2026 14:05", "18.12.26 14.05", "18-12-2026 14:05:00,000",
		"18 Dec 2026 14:05", "18-Dec-26 14:05", "December 18th, 2026 at 2:05pm", "Fri, 18 Dec 2026 13:05:00 GMT", "Fri Dec 18 13:05:00 UTC 2026",
		"Fri Dec 18 2026 14:05:00 GMT+0100 (Central European Standard Time)", "18/Dec/2026:13:05:00 +0000", "Dec 18 14:05:00", "12/18 14:05",
		"14:05", "2:05 PM", "13:05:00Z", "1797599100", "1797599100.000", "1797599100000", "1797599100000000000", "1.7975991e9",
		"46374.58681", "46374,586805556", "5m", "300 s", "0h5m0s",
	} {
		check(t, "time;n\n"+cell+";7\n", Count, Options{Start: start("2026-12-18 14:00+01:00")}, "300=7")
	}
}

func TestTimesCountFromTheStart(t *testing.T) {
	for _, c := range []struct {
		text string
		o    Options
		want string
	}{
		{"time,n\n14:00,\n14:01,5\n", Options{}, "60=5"},
		{"time,n\n13:59,4\n14:01,5\n", Options{Start: start("14:00")}, "-60=4 60=5"},
		{"time,n\n23:59,4\n00:01,5\n", Options{Start: start("00:00")}, "-60=4 60=5"},
		{"time,n\n00:02,6\n00:01,5\n23:59,4\n", Options{Start: start("2026-12-18 23:58")}, "60=4 180=5 240=6"},
		{"time,n\n01:00,4\n20:00,5\n", Options{}, "0=4 68400=5"},
		{"time,n\n12:00 AM,4\n12:00 PM,5\n", Options{}, "0=4 43200=5"},
		{"time,n\n2026-12-17 23:00,4\n2026-12-18 14:01,5\n", Options{Start: start("14:00")}, "-54000=4 60=5"},
		{"time,n\n2026-12-18T14:01:00+09:00,5\n", Options{Start: start("2026-12-18 14:00")}, "60=5"},
		{"time,n\n2026-10-25T02:59+02:00,4\n2026-10-25T02:00+01:00,5\n", Options{Start: start("2026-10-25 02:58")}, "60=4 120=5"},
		{"Time (UTC),n\n2026-12-18 13:01,5\n", Options{Start: start("2026-12-18 14:00+01:00")}, "60=5"},
		{"time,n\n2026-12-18 13:01,5\n", Options{Start: start("2026-12-18 14:00+01:00"), Zone: time.UTC}, "60=5"},
		{"time,n\n1797599100,5\n", Options{Start: start("14:00"), Zone: time.FixedZone("", 3600)}, "300=5"},
		{"time,n\nDec 31 23:59,4\nJan 1 00:01,5\n", Options{}, "0=4 120=5"},
		{"time,n\n2026-12-18,4\n2026-12-18 00:01,5\n", Options{}, "0=4 60=5"},
		{"time,n\n01/02/2026 14:01,5\n", Options{Start: start("2026-02-01 14:00")}, "60=5"},
		{"time,n\n01/02/2026 14:01,5\n", Options{Start: start("2026-01-02 14:00")}, "60=5"},
		{"time,n\n01/02/2026 23:59,4\n02/02/2026 00:01,5\n", Options{}, "0=4 120=5"},
		{"time,n\n01/02/2026,4\n01/03/2026,5\n", Options{Dates: DayFirst}, "0=4 2419200=5"},
		{"time,n\n01/02/2026,4\n01/13/2026,5\n", Options{}, "0=4 950400=5"},
		{"time,n\n26/12/18 14:01,5\n", Options{Dates: YearFirst, Start: start("2026-12-18 14:00")}, "60=5"},
		{"seconds,n\n30,4\n90.5,5\n", Options{Start: start("14:00")}, "30=4 90.5=5"},
		{"t (min);n\n0;4\n1,5;5\n", Options{}, "0=4 90=5"},
		{"time_ms,n\n1500000000,4\n", Options{}, "1500000=4"},
		{"time,n\n1,4\n2,5\n", Options{Times: Hours}, "3600=4 7200=5"},
		{"time,n\n46374,4\n46375,5\n", Options{Times: Serial}, "0=4 86400=5"},
		{"elapsed,n\n00:00:30,4\n", Options{Start: start("14:00")}, "30=4"},
		{"time,n\n00:00:30,4\n", Options{Start: start("14:00"), Times: Elapsed}, "30=4"},
		{"time,n\n1:00:00,4\n25:00:00,5\n", Options{}, "3600=4 90000=5"},
		{"from,to,n\n14:00,14:01,4\n", Options{TimeColumn: "to", Start: start("14:00")}, "60=4"},
	} {
		check(t, c.text, Count, c.o, c.want)
	}
}

func TestValues(t *testing.T) {
	for _, c := range []struct {
		heading, cells string
		q              Quantity
		o              Options
		want           string
	}{
		{"v", "8.5 GiB|512 MiB|1 GB|0", Size, Options{}, "9126805504 536870912 1000000000 0"},
		{"used (GiB)", "8,5|1", Size, Options{}, "9126805504 1073741824"},
		{`pg_size_bytes{db="a"}`, "1.5e3", Size, Options{}, "1500"},
		{"used (GiB)", "2|3 kB", Size, Options{Unit: "MB"}, "2000000 3000"},
		{"v", "2G|512M", Size, Options{Unit: "GiB"}, "2147483648 536870912"},
		{"v", "81 %|57%", Percentage, Options{}, "81 57"},
		{"v", "0.8|81", Percentage, Options{}, "0.8 81"},
		{"v", "0.57", Percentage, Options{Unit: "ratio"}, "57"},
		{"Use%", "0.57", Percentage, Options{}, "0.57"},
		{"v", "8 GiB", Percentage, Options{Capacity: 10 << 30}, "80"},
		{"v", "1|0|50%", Share, Options{}, "1 0 0.5"},
		{"v", "5 MB/s|60 KiB/min|8 Mbit/s|8 kbps|2 MBps", Rate, Options{}, "5000000 1024 1000000 1000 2000000"},
		{"wal_bytes_per_second", "7", Rate, Options{}, "7"},
		{"v", "1.2 K ops/s|950 ops/s|120 wr/min|2K|30 tps|7", Frequency, Options{}, "1200 950 2 2000 30 7"},
		{"inserts per minute", "120", Frequency, Options{}, "2"},
		{"v", "250 ms|1.5 mins|1m30s|00:01:05.5|20 µs", Duration, Options{}, "0.25 90 90 65.5 0.00002"},
		{"lag", "00:00:05", Duration, Options{}, "5"},
		{"lag_seconds", "3", Duration, Options{}, "3"},
		{"node b", "1.2 K|3 Mil|-0", Count, Options{}, "1200 3000000 0"},
		{"v", "1,234|1,234.5", Count, Options{}, "1234 1234.5"},
		{"v", "1,234|0,5", Count, Options{}, "1.234 0.5"},
		{"v", "1.234|1.234.567", Count, Options{}, "1234 1234567"},
		{"v", "1\u202f234,5|1'234", Count, Options{}, "1234.5 1234"},
		{"v", "12,34,567", Count, Options{}, "1234567"},
		{"v", "1,234", Count, Options{Decimal: Comma}, "1.234"},
		{"v", "1,234", Count, Options{Decimal: Point}, "1234"},
	} {
		text, want := "time;"+c.heading+"\n", strings.Fields(c.want)
		for i, cell := range strings.Split(c.cells, "|") {
			text += fmt.Sprintf("%ds;%s\n", i, cell)
			want[i] = fmt.Sprintf("%d=%s", i, want[i])
		}
		check(t, text, c.q, c.o, strings.Join(want, " "))
	}
	check(t, "\"time\",\"v\" \n0s,1\t\n1s,\"2\"\t\n", Count, Options{}, "0=1 1=2")
	check(t, "time,v\n0s,1.234\n", Count, Options{}, "0=1.234")
	check(t, "time;v;w\n0s;1.234;0,5\n", Count, Options{Column: "v"}, "0=1234")
}

func TestProblemsNameTheLineTheCauseAndTheHint(t *testing.T) {
	for _, c := range []struct {
		text       string
		q          Quantity
		o          Options
		line       int
		what, hint string
	}{
		{"time,n\n01/02/2026 14:00,5\n", Count, Options{Start: start("14:00")}, 2, `"01/02/2026 14:00" could be 1 February 2026 or 2 January 2026`, "dates: day-first or dates: month-first"},
		{"time,n\n13/02/2026,5\n02/14/2026,5\n", Count, Options{}, 3, `"02/14/2026" is not a valid date`, "dates:"},
		{"time,n\n2026-02-30 14:00,5\n2026-03-01 14:00,5\n", Count, Options{}, 2, "not a valid date", "correct it"},
		{"time,n\n14:0,4\n14:01,5\n14:02,5\n", Count, Options{}, 2, `"14:0" is not a time`, "14:05"},
		{"time,n\n14:00,4\n14:01,5\n14:61,5\n", Count, Options{}, 4, `"14:61" is not a time`, "14:05"},
		{"time,n\nl4:00,4\n14:01,5\n14:02,5\n", Count, Options{}, 2, `"l4:00" is not a time`, "14:05"},
		{"time,n\nDec 18 14:00,4\nDec 18 14:01,5\nDec 1x 14:02,5\n", Count, Options{}, 4, "is not a time", "14:05"},
		{"time,v\n14:00,72G\n", Size, Options{}, 2, `"72G" could be in GB or in GiB`, "unit: GiB"},
		{"time,n\n14:00,4\n,5\n14:02,5\n", Count, Options{}, 3, "has no time", "remove the row"},
		{"time,n\n01:59 IST,4\n01:00 GMT,5\n", Count, Options{}, 3, "date and zone", "UTC"},
		{"time,n\n14:00,4\n14:00,5\n", Count, Options{}, 3, "two values, here and on line 2", "one series"},
		{"time,n\n46374,4\n46375,5\n", Count, Options{}, 2, "spreadsheet's date", "times: serial"},
		{"time,n\n1797599100,4\n1797599160000,5\n", Count, Options{}, 3, "not a Unix time", "correct it"},
		{"time,n\n2026-12-17 13:00,4\n2026-12-18 15:00,5\n", Count, Options{Start: start("14:00")}, 2, "14:00 on more than one day", "2026-12-17 14:00"},
		{"a,b\n5,4\n9,5\n2,2\n", Count, Options{}, 1, "no column has a time heading", "timeColumn"},
		{"time,n\n14:00,5\n14:01,\"1,234\"\n", Count, Options{}, 3, `"1,234" could be 1234 or 1.234`, "decimal: point for 1234"},
		{"time;n\n14:00;1.234\n", Count, Options{}, 2, "could be 1.234 or 1234", "decimal: comma for 1234"},
		{"time;n\n14:00;1.5\n14:01;2,5\n", Count, Options{}, 3, `"2,5" is written for a decimal comma`, "one way"},
		{"time,n\n14:00,8\n14:01,8,2\n", Count, Options{}, 3, `a comma may have split "8,2"`, "quotes"},
		{"time,n\n14:00,8\n14:01,\"9\n14:02,7\n", Count, Options{}, 3, "a quote opens", "close"},
		{"time,n\n14:00,8\n14:01,high\n", Count, Options{}, 3, `"high" is not a number`, "gap"},
		{"time,n\n14:00,-8\n", Count, Options{}, 2, "negative", "gap"},
		{"title\ntime,a,b\n14:00,1,2\n", Count, Options{}, 2, "2 columns of values", `column: "a" or "b"`},
		{"time,a,b\n14:00,1,2\n", Count, Options{Column: "c"}, 1, `no column is named "c"`, `"a" or "b"`},
		{"time,db a,db b\n14:00,1,2\n", Count, Options{Column: "db"}, 1, "fits 2 columns", "its number"},
		{"time,a,b\n14:00,1,\n", Count, Options{Column: "b"}, 1, `"b" has no values`, "another"},
		{"Series;Time;Value\na;14:00;1\nb;14:01;2\n", Count, Options{}, 2, "2 series", `series: "a" or "b"`},
		{"time,v\n14:00,0.7\n14:01,0.8\n", Percentage, Options{}, 3, `"0.8", the largest value, could be 0.8% or 80%`, "unit: ratio"},
		{"time,v\n14:00,8804682956\n", Percentage, Options{}, 2, "does not read as a percentage", "capacity"},
		{"time,used (GiB)\n14:00,8.2\n", Percentage, Options{}, 2, "is a size", "capacity"},
		{"time,v\n14:00,5\n", Rate, Options{}, 2, `"5" has no unit`, "unit: with one such as B/s"},
		{"time,v\n14:00,250\n", Duration, Options{}, 2, `"250" has no unit`, "s or ms"},
		{"time,v\n14:00,5 MB\n", Rate, Options{}, 2, "is a size, and bytes over a time is needed", "another column"},
		{"time,v\n14:00,5 furlongs\n", Count, Options{}, 2, `unknown unit "furlongs"`, "unit:"},
		{"time,commits_total{db=\"a\"}\n14:00,5\n", Frequency, Options{}, 2, "is a counter", "rate()"},
		{"time,n\n", Count, Options{}, 1, "no row has both", "a time and a value"},
		{" \n", Count, Options{}, 0, "empty", "export"},
		{"PK\x03\x04", Count, Options{}, 0, "workbook", "CSV"},
		{`{"status":"success"}`, Count, Options{}, 0, "JSON", "rows"},
		{strings.Repeat("x", MaxBytes+1), Count, Options{}, 0, "16 MiB", "shorter"},
		{strings.Repeat("1,2\n", maxRows+1), Count, Options{}, 500_001, "limit of 500000", "shorter"},
	} {
		_, p := Read([]byte(c.text), c.q, c.o)
		if p == nil || p.Line != c.line || !strings.Contains(p.What, c.what) || !strings.Contains(p.Hint, c.hint) {
			t.Errorf("%.80q\n got %v\nwant line %d: %s: %s", c.text, p, c.line, c.what, c.hint)
		}
	}
}

func TestAnAssumptionEarnsAWarning(t *testing.T) {
	for _, c := range []struct {
		text, start, want, warning string
	}{
		{"time,v\n0,1 B/s\n60,2 B/s\n", "14:00", "0=1 60=2", `"60" has no unit, and is read as seconds`},
		{"time,v\n1797602460,1 B/s\n", "14:00", "60=1", "is 2026-12-18 14:01:00 UTC, and start has no zone"},
		{"time,v\n14:01 CST,1 B/s\n", "14:00-06:00", "60=1", "CST has no single offset"},
		{"time,v\n14:00,8 Mb/s\n14:01,8 kb/s\n", "14:00", "0=1000000 60=1000", "read as bits"},
	} {
		s, problem := Read([]byte(c.text), Rate, Options{Start: start(c.start)})
		if problem != nil {
			t.Errorf("%q: %v", c.text, problem)
		} else if formatSeries(s) != c.want || len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0].What, c.warning) {
			t.Errorf("%q: got %s %v, want %s and %q", c.text, formatSeries(s), s.Warnings, c.want, c.warning)
		}
	}
}

func TestASuspectedCounterIsRefused(t *testing.T) {
	const text = "time,xact_commit\n0s,100\n1s,200\n2s,310\n3s,400\n"
	if s, problem := Read([]byte(text), Frequency, Options{}); problem == nil || !strings.Contains(problem.Hint, "rate()") {
		t.Errorf("got %v, %v; want a refusal", s, problem)
	}
	for _, rate := range []string{"commits_per_second", "rate(xact_commit[5m])", "web_rps"} {
		check(t, strings.Replace(text, "xact_commit", rate, 1), Frequency, Options{}, "0=100 1=200 2=310 3=400")
	}
	check(t, text, Frequency, Options{Unit: "/s"}, "0=100 1=200 2=310 3=400")
}

func TestParseMoment(t *testing.T) {
	for text, want := range map[string]string{
		"14:00": "14:00", "2pm": "14:00", "9:05:30.25": "09:05:30.25", "14:00 UTC": "14:00Z", "2026-12-18": "2026-12-18 00:00",
		"2026-12-18T14:00:00-05:00": "2026-12-18 14:00-05:00", "1st Dec 2026 14:00": "2026-12-01 14:00",
		"25:00": "not a time", "14": "not a time", "Dec 18 14:00": "not a time", "14:00 CET": "no single offset", "01/02/2026 14:00": "could be 1 February",
	} {
		if m, problem := ParseMoment(text); problem == nil && m.String() != want || problem != nil && !strings.Contains(problem.What, want) {
			t.Errorf("%q: got %v, %v; want %s", text, m, problem, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range layouts {
		f.Add(c.text, c.column, uint8(Percentage))
	}
	f.Add("t (min);n\n0;1.234,5 kB/s\n1,5;5 Mb/s\n", "", uint8(Rate))
	f.Add("time,lag\n01/02/26 2:05 PM,1m3s\nDec 18 14:05,00:00:01\n", "lag", uint8(Duration))
	starts := []*Moment{nil, start("14:00"), start("2026-12-18 14:00Z")}
	f.Fuzz(func(t *testing.T, text, column string, n uint8) {
		s, problem := Read([]byte(text), Quantity(n%7), Options{Column: column, Start: starts[n/7%3]})
		if problem != nil {
			if problem.What == "" || problem.Hint == "" || problem.Line < 0 || problem.Line > len(text) {
				t.Fatalf("a problem lacks its place, cause or cure: %+v", *problem)
			}
			return
		}
		if len(s.Samples) == 0 {
			t.Fatal("no samples, and no problem")
		}
		for i, x := range s.Samples {
			if !(x.Value >= 0) || math.IsInf(x.Value, 0) || i > 0 && x.At <= s.Samples[i-1].At {
				t.Fatalf("sample %d is out of range or out of order: %s", i, formatSeries(s))
			}
		}
	})
}
