package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

func (c column) signal(name string) float64 { return c.Value(c.run.Series(c.Lane, name)) }

// cluster sets how much of the spec is true beside what the status says.
func (c column) cluster() cell {
	healthy, want, drifted := c.signal("healthy"), c.signal("desired"), c.signal("drifted")
	short := record.Number(healthy) + "/" + record.Number(want)
	long := record.Number(healthy) + " of " + record.Number(want) + " healthy"
	if drifted > 0 {
		long += ", " + record.Number(drifted) + " drifted"
	}
	middle := pick(drifted > 0, short+", "+record.Number(drifted)+" drifted", short+" healthy")
	switch well := healthy == want && drifted == 0; {
	case c.signal("reportedReady") == 0:
		return say(pick(well, term.Plain, term.Warn), long, middle)
	case well:
		return say(term.Plain, long+"; status says Ready", long+", Ready", short+", Ready")
	default:
		return say(term.Warn, long+" ≠ status says Ready", middle+" ≠ says Ready", middle+" ≠ Ready", pick(drifted > 0, "drifted", short)+" ≠ Ready")
	}
}

// clients says whether they can write.
func (c column) clients() cell {
	if outage := c.Outage(c.State); outage != nil {
		return c.downtime(outage)
	}
	share, connections := c.signal("writable"), record.Plural(int(c.signal("connections")), "connection")
	if c.signal("connections") == 0 && !slices.ContainsFunc(c.instances, func(i record.Instance) bool { return i.Routed }) {
		return say(term.Dim, "none yet")
	}
	if share == 0 { // the database has yet to take its first commit
		return say(term.Dim, "cannot write yet", "no writes yet")
	}
	if to := c.strayWrites(); to != "" {
		return say(term.Bad, "still write to "+to+", not where the Service leads", "still write to "+to, "write to "+to)
	}
	if share < 1 {
		some := percent(100*share) + " can write"
		return say(term.Warn, "only "+some+"; "+connections, "only "+some, some)
	}
	return say(term.Good, "can write; "+connections, "can write")
}

// strayWrites names the primaries that clients write to though the Service leads to another.
func (c column) strayWrites() string {
	if !slices.ContainsFunc(c.instances, func(i record.Instance) bool { return i.Routed }) {
		return ""
	}
	var names []string
	for _, i := range c.instances {
		if i.Written && !i.Routed {
			names = append(names, i.Name)
		}
	}
	return strings.Join(names, ", ")
}

// downtime says how long an outage has lasted, and which part of a failover this
// is or, failing that, what the clients wait for.
func (c column) downtime(outage *record.Downtime) cell {
	lasted := min(c.Now, c.End) - outage.From
	if lasted == 0 {
		return say(term.Bad, "CANNOT write")
	}
	var phase string
	for _, f := range c.Findings {
		for _, w := range f.Waits {
			if f.Harm == record.Unavailable && w.From <= c.Now && c.Now < w.To && !w.Routine {
				phase = ": " + w.What
			}
		}
	}
	for _, p := range outage.Phases() {
		if p.From <= c.Now {
			phase = " (" + p.Name + ")"
		}
	}
	return say(term.Bad, "CANNOT write, for "+lasted.String()+phase, "CANNOT write, "+lasted.String()+phase, "CANNOT write, "+lasted.String(), "no writes "+lasted.String())
}

// service says where new connections go, and whether that is of any use.
func (c column) service() cell {
	var names, amiss []string
	for _, i := range c.instances {
		if !i.Routed {
			continue
		}
		if names = append(names, i.Name); i.Role != record.Primary {
			amiss = append(amiss, string(i.Role))
		}
	}
	switch to := "→ " + strings.Join(names, ", "); {
	case names == nil:
		return say(term.Warn, "→ nowhere")
	case len(names) == 1 && amiss != nil:
		return say(term.Warn, to+" ("+amiss[0]+")", to)
	default:
		return say(pick(len(names) > 1, term.Warn, term.Plain), to)
	}
}

// network tells the partitions in force.
func (c column) network(rows int) []cell {
	partitions := c.PartitionsAt(min(c.Now, c.End))
	var texts, cut []string
	for _, p := range partitions {
		texts, cut = append(texts, p.Text), append(cut, strings.Join(p.Cut, ", "))
	}
	if len(partitions) == 0 {
		return []cell{say(term.Dim, "whole")}
	}
	all := strings.Join(texts, "; ")
	if lines := term.Wrap(all, c.width); len(lines) <= rows {
		cells := make([]cell, len(lines))
		for i, line := range lines {
			cells[i] = say(term.Bad, line)
		}
		return cells
	}
	if p := partitions[0]; len(partitions) == 1 {
		return []cell{say(term.Bad, cut[0]+" cut from "+strings.Join(p.Rest, ", "), cut[0]+" is cut off", cut[0]+" cut off")}
	}
	return []cell{say(term.Bad, strings.Join(cut, "; ")+" cut off", fmt.Sprint(len(partitions), " partitions"))}
}
