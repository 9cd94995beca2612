package diagnosis

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Blame is what an explanation holds responsible for a finding, and so what a rerun can test.
type Blame struct {
	// Entries are the blamed timeline entries, numbered from 1. Others are the
	// remaining entries that had fired by the end of the finding.
	Entries, Others []int
	// Options are the settings that govern the finding's waits or misled the
	// controller. Suspects are other settings that a part suggests.
	Options, Suspects []record.Option
}

// Blame returns what is responsible for a finding. An edit of the setpoint is
// requested work, so it is never blamed.
func (d *Diagnosis) Blame(f *record.Finding) Blame {
	var b Blame
	c := d.beginning(f, false)
	if f.Mistake == 0 && f.Opened != 0 {
		// The controller made no mistake, so faults along the chain of causes are not
		// blamed.
		c = d.newChain()
		for _, id := range append([]record.ID{f.Opened}, f.Causes...) {
			c.root(d.lane.Event(id))
		}
	}
	delays := d.mainDelays(f)
	if f.Open() && len(f.Waits) > 0 {
		// The earlier delays have ended and the finding is still open, so only the last
		// delay matters.
		delays = slices.DeleteFunc(delays, func(delay Delay) bool { return delay.Code != f.Waits[len(f.Waits)-1].Code })
	}
	slices.SortStableFunc(delays, func(a, b Delay) int { return cmp.Compare(b.Total, a.Total) })
	for _, delay := range delays {
		if e := d.lane.Event(delay.Cause); e != nil && delay.Trouble && f.Mistake == 0 {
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

// Improved reports whether a finding is gone from another run of its lane, or is smaller or shorter there.
func Improved(f *record.Finding, other *record.Lane) bool {
	atLeast := func(a, b float64) bool { return a >= b-b/1000 }
	length := func(f *record.Finding) float64 { return (f.Until(other.End) - f.From).Seconds() }
	return !slices.ContainsFunc(other.Findings, func(same record.Finding) bool {
		asBad := atLeast(same.Size, f.Size) && atLeast(length(&same), length(f)) && severity(&same) <= severity(f)
		if f.From == f.To { // it has no duration, so it cannot be matched by time
			return same.Code == f.Code && asBad && atLeast(same.Total, f.Total)
		}
		return same.Code == f.Code && overlap(f, &same) && asBad && (!f.Open() || same.Open())
	})
}
