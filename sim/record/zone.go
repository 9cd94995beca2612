package record

import (
	"fmt"
	"slices"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone database

	"github.com/loopsim/loopsim/sim/decl"
)

// Zone is a named time zone, such as Europe/Berlin. In JSON it is its name.
type Zone struct{ *time.Location }

// MarshalText writes the zone's name.
func (z Zone) MarshalText() ([]byte, error) { return []byte(z.String()), nil }

// UnmarshalText looks a name up in the IANA database.
func (z *Zone) UnmarshalText(name []byte) (err error) {
	if string(name) == "Local" { // "Local" would make results depend on the machine
		return fmt.Errorf("unknown time zone %s", name)
	}
	z.Location, err = time.LoadLocation(string(name))
	return err
}

// WallClock returns what t's clock reads, as a time in UTC.
func WallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// Instants returns the instants, in order, at which a zone's clock reads as t's does. There
// are none in the hour that daylight saving skips, and two in the hour that it repeats.
func Instants(t time.Time, zone *time.Location) []time.Time {
	wall := WallClock(t)
	var found []time.Time
	for _, around := range []Time{-day, day} {
		_, offset := wall.Add(time.Duration(around)).In(zone).Zone()
		if at := wall.Add(-time.Duration(offset) * time.Second).In(zone); WallClock(at).Equal(wall) {
			found = append(found, at)
		}
	}
	return slices.CompactFunc(found, time.Time.Equal)
}

// OnlyInstant is [Instants] for a time that must happen exactly once.
func OnlyInstant(t time.Time, zone *time.Location) (time.Time, *decl.Problem) {
	const layout = "2006-01-02 15:04"
	switch found := Instants(t, zone); len(found) {
	case 0:
		return t, &decl.Problem{What: fmt.Sprintf("there is no %s in %s, where the clocks go forward then", t.Format(layout), zone), Hint: "correct the time or the zone"}
	case 1:
		return found[0], nil
	default:
		return t, &decl.Problem{What: fmt.Sprintf("%s happens twice in %s, where the clocks go back then", t.Format(layout), zone),
			Hint: "add its offset: " + found[0].Format(layout+"Z07:00") + " or " + found[1].Format(layout+"Z07:00")}
	}
}
