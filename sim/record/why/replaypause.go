package why

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// pause is the first time that standbys paused their replay.
type pause struct {
	names []string
	// from is when the first paused, until when none was paused any more, and back
	// when each was a standby that is well again. The last two may be Never.
	from, until, back record.Time
}

// firstPause returns nil if no standby paused.
func (s *story) firstPause() *pause {
	entries := s.Database.Instances
	i := slices.IndexFunc(entries, func(in record.Instance) bool { return in.State == record.ReplayPaused && in.At <= s.End })
	if i < 0 {
		return nil
	}
	p := &pause{from: entries[i].At, until: record.Never, back: record.Never}
	paused, unwell := map[string]bool{}, map[string]bool{}
	for _, in := range entries[i:] {
		if in.At > s.End {
			break
		}
		if delete(paused, in.Name); in.State == record.ReplayPaused {
			if paused[in.Name], unwell[in.Name] = true, true; !slices.Contains(p.names, in.Name) {
				p.names = append(p.names, in.Name)
			}
		} else if !in.Amiss && in.Role != record.Stopped && in.Role != record.Joining {
			delete(unwell, in.Name)
		}
		if len(paused) == 0 {
			p.until = min(p.until, in.At)
		}
		if len(unwell) == 0 {
			p.back = in.At
			break
		}
	}
	return p
}

func (s *story) whyPaused(p *pause) string {
	text := fmt.Sprintf("at %s the primary's WAL brought a higher max_connections than a standby had", s.run.When(p.from))
	switch {
	case p.until == record.Never:
		return text
	case p.back == record.Never:
		return fmt.Sprintf("%s, and the pause lasted %s", text, p.until-p.from)
	default:
		return fmt.Sprintf("%s, the pause lasted %s, and the restart that ended it took %s", text, p.until-p.from, p.back-p.until)
	}
}
