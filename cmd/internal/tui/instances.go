package tui

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// roster is what the layout needs to know of a run's databases.
type roster struct {
	// names are those of all the instances that any lane ever has, in order of
	// first appearance. If there are many, only the first few are kept.
	names       []string
	partitioned bool
}

// newRoster returns nil if no lane has a database.
func newRoster(r *record.Recording) *roster {
	if !slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Database != nil }) {
		return nil
	}
	const few = 32
	o := new(roster)
	for i := range r.Lanes {
		l := &r.Lanes[i]
		if o.partitioned = o.partitioned || len(l.Partitions) > 0; l.Database == nil {
			continue
		}
		for j := range l.Database.Instances {
			if name := l.Database.Instances[j].Name; len(o.names) < few && !slices.Contains(o.names, name) {
				o.names = append(o.names, name)
			}
		}
	}
	return o
}

// bands returns so many bands of instances, each so many rows high. While all
// fit, an instance keeps its place for the whole run. Otherwise the places go to
// the primaries and those in trouble, and the last sums up the rest.
func (o *roster) bands(columns []column, slots, rows int) []band {
	names := o.names
	if len(names) > slots {
		names = present(columns)
	}
	var rest []string
	if len(names) > slots {
		names, rest = names[:slots-1], names[slots-1:]
	}
	bands := slices.Repeat([]band{{"", rows, func(column, int) []cell { return nil }}}, slots)
	for i, name := range names {
		bands[i] = band{name, rows, func(c column, rows int) []cell { return c.instance(name, rows) }}
	}
	if rest != nil {
		bands[slots-1] = band{fmt.Sprint(len(rest), " more"), rows, func(c column, _ int) []cell { return []cell{c.roles(rest)} }}
	}
	return bands
}

// present returns the names of the instances on screen, the most notable first.
func present(columns []column) []string {
	var all []record.Instance
	for _, c := range columns {
		all = append(all, c.instances...)
	}
	rank := func(i record.Instance) int {
		return pick(i.Role == record.Primary || i.Role == record.Fenced, 0, pick(i.Amiss, 1, 2))
	}
	slices.SortStableFunc(all, func(a, b record.Instance) int { return cmp.Compare(rank(a), rank(b)) })
	var names []string
	for _, i := range all {
		if !slices.Contains(names, i.Name) {
			names = append(names, i.Name)
		}
	}
	return names
}

// roles counts some instances by role.
func (c column) roles(names []string) cell {
	var tally []string
	for _, role := range []record.Role{record.Primary, record.Fenced, record.Stopped, record.Joining, record.Standby} {
		n := 0
		for _, i := range c.instances {
			n += pick(i.Role == role && slices.Contains(names, i.Name), 1, 0)
		}
		if n > 0 {
			tally = append(tally, fmt.Sprint(n, " ", role))
		}
	}
	return say(term.Plain, strings.Join(tally, ", "))
}

// instance tells an instance's role, disk, lag and state; given two rows, the
// state has the second.
func (c column) instance(name string, rows int) []cell {
	at := slices.IndexFunc(c.instances, func(i record.Instance) bool { return i.Name == name })
	if at < 0 {
		return []cell{c.absent(name)}
	}
	i := c.instances[at]
	style, figures := c.styleOf(i), figuresOf(i, c.width)
	if rows > 1 {
		return []cell{say(style, figures...), say(pick(i.Amiss, style, term.Dim), "  "+i.State)}
	}
	stated := words("  ", figures[0], i.State)
	// Trouble is worth its first few words, at the cost of the figures' labels.
	if terse := figuresOf(i, 0)[0]; i.Amiss && c.width-term.Width(terse) >= 12 {
		return []cell{say(style, stated, words(", ", terse, i.State))}
	}
	return []cell{say(style, append([]string{stated}, figures...)...)}
}

// figuresOf words an instance's role, disk and lag. The width alone picks the
// form, so that rows line up and stay still; the other wordings are for figures
// that turn out too long for it.
func figuresOf(i record.Instance, width int) []string {
	role := string(i.Role) + pick(i.Amiss, "!", "")
	var disk, size, lag string
	if i.Size > 0 {
		disk, size = percent(i.Usage()), " of "+decl.RoundSize(i.Size)
	}
	if i.Role == record.Standby {
		lag = lagOf(i)
	}
	padded := term.Left(role, len("standby!"))
	wordings := []string{
		words("  ", padded, labelled("disk ", disk+size), labelled("lag ", lag)),
		words(" ", padded, labelled("disk ", disk), labelled("lag ", lag)),
		words(" ", role, disk, lag), words(" ", role, lag),
	}
	switch {
	case width >= len("standby!  disk 100% of 150Gi  lag 1m30s"):
		return wordings
	case width >= len("standby! disk 100% lag 1m30s"):
		return wordings[1:]
	default:
		return wordings[2:]
	}
}

// absent tells of a name that has no Postgres at the moment.
func (c column) absent(name string) cell {
	if i := slices.IndexFunc(c.Store, func(v *record.Version) bool { return v.IsPod() && v.Name == name }); i >= 0 {
		return say(term.Dim, "its Pod is "+c.Store[i].State, "Pod "+c.Store[i].State)
	}
	return say(term.Dim, "no Pod")
}

func (c column) styleOf(i record.Instance) term.Style {
	rival := func(j record.Instance) bool { return j.Role == record.Primary && j.Name != i.Name }
	switch {
	case i.Role == record.Stopped || i.Role == record.Primary && slices.ContainsFunc(c.instances, rival):
		return term.Bad
	case i.Amiss || i.Role == record.Fenced:
		return term.Warn
	default:
		return pick(i.Role == record.Primary, term.Bold, term.Plain)
	}
}

// lagOf writes a standby's lag in few figures.
func lagOf(i record.Instance) string {
	switch lag := max(i.Lag.Value, 0); {
	case lag >= 3600:
		return record.FromSeconds(math.Round(lag/60) * 60).String()
	case lag >= 10:
		return record.FromSeconds(math.Round(lag)).String()
	case lag >= 1:
		return record.FromSeconds(math.Round(lag*10) / 10).String()
	default:
		return record.FromSeconds(math.Round(lag*1000) / 1000).String()
	}
}
