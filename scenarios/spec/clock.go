package spec

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/scenarios/internal/sheet"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// clock reads the times of a scenario. Each time is stored as a duration, in the resolved scenario too. So 14:05
// and 5m give the same entry and the same random stream, and times stay aligned with inline data.
type clock struct {
	// start is nil if none is given, or if it was refused.
	start   *sheet.Moment
	refused bool
	end     time.Duration
}

func (c *clock) shown() record.Clock {
	if c.start == nil {
		return record.Clock{}
	}
	shown := record.Clock{Start: &c.start.Time}
	if zone := c.start.Time.Location(); sheet.IsNamed(zone) {
		shown.Zone = &record.Zone{Location: zone}
	}
	return shown
}

// format formats an instant for a message.
func (c *clock) format(t time.Duration) string { return c.shown().Tick(record.Time(t)) }

func (c *clock) startType() decl.Type {
	return decl.Type{Name: "clock time", Scalar: &decl.Scalar{Syntax: decl.AnyText, Set: func(text string) (string, *decl.Problem) {
		start, problem := sheet.ParseMoment(text)
		c.refused = problem != nil
		if c.refused {
			return "", problem
		}
		c.start = &start
		return start.String(), nil
	}}}
}

// durationType is the type of the run's duration. The duration decides which day a time of day belongs to.
func (c *clock) durationType(p *time.Duration) decl.Type {
	return decl.Period(p).Where(func(text string) *decl.Problem {
		c.end, _ = decl.ParseDuration(text) // Period says what is wrong with it
		return nil
	})
}

// instant is the type of a time in the run.
func (c *clock) instant(p *time.Duration) decl.Type {
	return c.orClockTime(decl.Duration(p), record.Clock.Within)
}

// orClockTime extends a duration type to accept clock times, which read converts to durations.
func (c *clock) orClockTime(t decl.Type, read func(record.Clock, string, record.Time) (record.Time, *decl.Problem)) decl.Type {
	scalar, set := *t.Scalar, t.Scalar.Set
	scalar.Syntax = decl.Instant
	scalar.Set = func(text string) (string, *decl.Problem) {
		if !record.IsClockTime(text) {
			return set(text)
		} else if c.refused { // one mistake, one message
			return set("0s")
		}
		if m, problem := sheet.ParseMoment(text); problem == nil && c.start != nil {
			if m.Zoned && !c.start.Zoned {
				return "", &decl.Problem{What: text + " has a zone, and start has none", Hint: "give both a zone, or neither"}
			}
			text = m.AtOffset().String()
		}
		d, problem := read(c.shown(), text, record.Time(c.end))
		if problem != nil {
			return "", problem
		}
		return set(d.Exact())
	}
	t.Name, t.Scalar = "duration or clock time", &scalar
	return t
}

// withAges lets a world's earlier resizes be given as clock times. The plant declares them as ages, since it has
// no clock.
func (c *clock) withAges(world []decl.Field) []decl.Field {
	return retype(world, []string{"plant", "initial", "resizes"}, func(f *decl.Field) {
		item := f.Type.Item
		f.Type.Item = func() decl.Type { return c.orClockTime(item(), record.Clock.Age) }
		f.Doc += " With start, each may be a clock time before it."
	})
}

// retype changes the field at a path of keys.
func retype(fields []decl.Field, path []string, change func(*decl.Field)) []decl.Field {
	f := &fields[slices.Index(decl.FieldNames(fields), path[0])]
	if inner := f.Type.Fields; len(path) > 1 {
		f.Type.Fields = func() []decl.Field { return retype(inner(), path[1:], change) }
	} else {
		change(f)
	}
	return fields
}
