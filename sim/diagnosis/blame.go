package diagnosis

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Blame is what an explanation holds responsible for a finding, and so what a rerun can test.
type Blame struct {
	// Entries are places in the timeline, from 1, and Others those of the other entries that had fired by its end.
	Entries, Others []int
	// Options govern its waits or misled the controller. Suspects are others that a part thinks worth trying.
	Options, Suspects []record.Option
}

// Blame returns that of a finding. An edit of the setpoint is the work that was asked for, and no fault.
func (d *Diagnosis) Blame(f *record.Finding) Blame {
	var b Blame
	c := d.beginning(f, false)
	delays := d.mainDelays(f)
	slices.SortStableFunc(delays, func(a, b Delay) int { return cmp.Compare(b.Total, a.Total) })
	for _, delay := range delays {
		if e := d.lane.Event(delay.Cause); e != nil && delay.Trouble {
			c.fault(e.Fault)
			c.root(e)
		}
		if f.Mistake == 0 && delay.Total >= record.Late {
			b.Options = append(b.Options, delay.Option)
		}
	}
	isFault := func(entry int) bool {
		return d.run.Timeline[entry-1].Action != "" && d.run.Timeline[entry-1].Part != record.AtSetpoint
	}
	for _, link := range slices.Backward(c.links()) {
		switch e := d.lane.Event(link.Event); {
		case e.Type == record.Action && isFault(e.Entry) && !slices.Contains(b.Entries, e.Entry):
			b.Entries = append(b.Entries, e.Entry)
		case e.Type == record.Read && e.Reason == record.FromCache && e.Read.Stale && e.Read.Age >= record.Late && d.stopOf(e) == nil:
			b.Options = append(b.Options, record.NoWatchDelay(e.Kind))
		}
	}
	for i, firing := range d.lane.Firings {
		if firing.Count > 0 && firing.First <= f.To && isFault(i+1) && !slices.Contains(b.Entries, i+1) {
			b.Others = append(b.Others, i+1)
		}
	}
	var distinct []record.Option
	for _, option := range b.Options {
		if option.Path != "" && !slices.Contains(distinct, option) {
			distinct = append(distinct, option)
		}
	}
	b.Options = distinct
	b.Suspects = slices.DeleteFunc(slices.Clone(f.Suspects), func(o record.Option) bool { return slices.Contains(distinct, o) })
	return b
}

// Eased reports whether a finding is gone from another run of its lane, or is smaller there.
func Eased(f *record.Finding, other *record.Lane) bool {
	return !slices.ContainsFunc(other.Findings, func(same record.Finding) bool {
		asBad := same.Size >= f.Size-f.Size/1000 && severity(&same) <= severity(f) && same.Total >= f.Total-f.Total/1000
		return same.Code == f.Code && asBad && (!f.Open() || same.Open())
	})
}
