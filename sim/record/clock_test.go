package record

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func clockAt(t *testing.T, start string) Clock {
	t.Helper()
	if start == "" {
		return Clock{}
	}
	at, err := time.Parse(time.RFC3339, start)
	if err != nil {
		t.Fatal(err)
	}
	return Clock{Start: &at}
}

const (
	undatedStart = "0000-01-01T14:00:00Z"
	datedStart   = "2026-12-31T14:00:00+01:00"
)

func TestAClockReadsWhatItWrites(t *testing.T) {
	for _, c := range []struct {
		start       string
		at          time.Duration
		when, short string
	}{
		{"", 328 * time.Second, "5m28s", "5m28s"},
		{undatedStart, 5 * time.Minute, "14:05:00", "14:05"},
		{undatedStart, 328250 * time.Millisecond, "14:05:28", "14:05:28.25"},
		{undatedStart, 10*time.Hour - 200*time.Millisecond, "00:00:00+1d", "23:59:59.8"},
		{undatedStart, 49 * time.Hour, "15:00:00+2d", "15:00+2d"},
		{datedStart, 12 * time.Hour, "Jan 1 02:00:00", "Jan 1 02:00"},
	} {
		clock, at := clockAt(t, c.start), Time(c.at)
		if when, short := clock.When(at), clock.Short(at); when != c.when || short != c.short {
			t.Errorf("%v after %q: got %s and %s, want %s and %s", c.at, c.start, when, short, c.when, c.short)
		}
		if back, problem := clock.Parse(c.short); problem != nil || back != at {
			t.Errorf("%s reads back as %v, %v; want %v", c.short, back, problem, c.at)
		}
	}
}

func TestAClockKeepsItsOffsetWhenTheClocksChange(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Skip(err)
	}
	clock := Clock{Start: new(time.Date(2026, time.October, 25, 1, 0, 0, 0, berlin))}
	if got := clock.Short(Time(3 * time.Hour)); got != "04:00" {
		t.Errorf("got %s, want 04:00", got)
	}
}

func TestTicksAreRoundOnTheClock(t *testing.T) {
	clock := clockAt(t, "0000-01-01T13:52:00Z")
	var got []string
	for _, tick := range clock.Ticks(0, Time(time.Hour), 4) {
		got = append(got, clock.Tick(tick))
	}
	if want := []string{"14:00", "14:15", "14:30", "14:45"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInstantsAndAges(t *testing.T) {
	for _, c := range []struct {
		start, text string
		end         time.Duration
		within, age string
	}{
		{"", "90s", time.Hour, "1m30s", "1m30s"},
		{"", "14:05", time.Hour, "has no start", "has no start"},
		{undatedStart, "14:00", time.Hour, "0s", "0s"},
		{undatedStart, "14:05:30", time.Hour, "5m30s", "for the day before, write 14:05:30-1d"},
		{undatedStart, "2:05 pm", time.Hour, "5m", "5m after the start"},
		{undatedStart, "13:55", time.Hour, "13:55 is 5m before the start, 14:00", "5m"},
		{undatedStart, "13:55", 48 * time.Hour, "23h55m", "5m"},
		{undatedStart, "13:55+1d", time.Hour, "23h55m", "after the start"},
		{undatedStart, "14:05-1d", time.Hour, "before the start", "23h55m"},
		{undatedStart, "02:00", 13 * time.Hour, "12h", "12h"},
		{undatedStart, "22:00", time.Hour, "8h", "16h"},
		{undatedStart, "2026-12-31 14:05", time.Hour, "start has none", "start has none"},
		{undatedStart, "14:65", time.Hour, "not a time", "not a time"},
		{datedStart, "2027-01-01 02:00", time.Hour, "12h", "after the start"},
		{datedStart, "2026-12-31T12:00:00Z", time.Hour, "1h before the start", "1h"},
		{datedStart, "13:05Z", time.Hour, "5m", "after the start"},
		{datedStart, "Dec 30 14:00", time.Hour, "1d before the start", "1d"},
		{datedStart, "9999-01-01 00:00", time.Hour, "3650d", "after the start"},
	} {
		clock := clockAt(t, c.start)
		within, problem := clock.Within(c.text, Time(c.end))
		if problem == nil && within.Exact() != c.within || problem != nil && (len(c.within) < 10 || !strings.Contains(problem.Error(), c.within)) {
			t.Errorf("%s in a run of %v from %q: got %v, %v; want %s", c.text, c.end, c.start, within, problem, c.within)
		}
		age, problem := clock.Age(c.text, Time(c.end))
		if problem == nil && age.Exact() != c.age || problem != nil && (len(c.age) < 10 || !strings.Contains(problem.Error(), c.age)) {
			t.Errorf("%s as an age at %q: got %v, %v; want %s", c.text, c.start, age, problem, c.age)
		}
	}
}
