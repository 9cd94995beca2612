package plant

import (
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

func archiveFields(a *api.ArchiveSpec) []decl.Field {
	schedule := decl.Text(&a.Schedule).Where(checkSchedule).OrWord("off", func() { a.Schedule = "" })
	schedule.Name = "cron schedule or off"
	return []decl.Field{
		decl.Option("enabled", decl.Bool(&a.Enabled), "true", "If false, WAL is removed without being archived, which leaves a gap in the archive."),
		decl.Option("schedule", schedule, "0 0 * * *", "When base backups begin: minute, hour, day of the month, month and day of the week. Without the key start, time 0 is midnight on Monday, January 1."),
		decl.Option("retention", decl.Count(&a.Retention, 1, 1000), "7", "How many base backups are kept. The WAL before the oldest is deleted with the others."),
		decl.Option("timeout", decl.DurationOrOff((*time.Duration)(&a.Timeout)).Where(checkArchiveTimeout), "5m", "archive_timeout: the longest that a commit waits for its 16MiB segment of WAL to be closed, so that it can be archived."),
	}
}

func checkArchiveTimeout(text string) *decl.Problem {
	if d, problem := decl.ParseDuration(text); problem == nil && d > 0 && d < time.Second {
		return &decl.Problem{What: text + " is shorter than Postgres allows", Hint: "write 1s or more"}
	}
	return nil
}

// defaultStart is time 0 of a scenario that names no date.
var defaultStart = time.Date(2001, time.January, 1, 0, 0, 0, 0, time.UTC)

func checkSchedule(text string) *decl.Problem {
	const hint = `write five fields in quotes, such as "30 2 * * *" for 02:30 every day, or @hourly, @daily or @weekly`
	if strings.Contains(text, "TZ=") || strings.HasPrefix(text, "@every") { // the first would read this machine's zone files
		return &decl.Problem{What: fmt.Sprintf("%q is not a five-field schedule", text), Hint: hint + "; the key start gives the time zone"}
	}
	schedule, err := cron.ParseStandard(text)
	switch {
	case err != nil:
		return &decl.Problem{What: fmt.Sprintf("%q is not a cron schedule: %v", text, err), Hint: hint}
	case schedule.Next(defaultStart).IsZero():
		return &decl.Problem{What: fmt.Sprintf("%q is never due", text), Hint: hint}
	}
	return nil
}

// NextDue returns the first time after another at which a cron schedule is due, or [sim.Never] if it is not valid.
func NextDue(clock record.Clock, schedule string, after sim.Time) sim.Time {
	if strings.Contains(schedule, "TZ=") { // a script can write any text
		return sim.Never
	}
	parsed, err := cron.ParseStandard(schedule)
	if err != nil {
		return sim.Never
	}
	start := defaultStart
	if s := clock.Start; s != nil && s.Year() == 0 {
		start = start.Add(s.Sub(time.Date(0, s.Month(), s.Day(), 0, 0, 0, 0, s.Location())))
	} else if s != nil && clock.Zone != nil {
		start = s.In(clock.Zone.Location)
	} else if s != nil {
		_, offset := s.Zone()
		start = s.In(time.FixedZone("", offset))
	}
	next := parsed.Next(start.Add(after))
	if next.IsZero() {
		return sim.Never
	}
	return next.Sub(start)
}
