package state

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// Change says how one version of an object differs from the one before, with the values of Secrets masked.
func Change(s *apiserver.Server, before, after *kube.Object) string {
	plain := leaves(after).Differences(leaves(before))
	if len(plain) == 0 {
		return "a list put in another order"
	}
	s.ScanForSecrets(after)
	was := leaves(s.Masked(before))
	differences := leaves(s.Masked(after)).Differences(was)
	if len(differences) == 0 {
		return "a copy of a Secret's value written in another form"
	}
	d := differences[0]
	return fmt.Sprintf("%s changed from %s to %s", d.Path, d.Other, d.Own)
}

// Changed returns the rules that would hide a write, and reports whether all that it changed is timestamps. It
// returns no rules if rs hide the write already, or if that is to a Lease.
func (rs Rules) Changed(e kube.Event) (hiding Rules, onlyTimes bool) {
	kind := e.Object.Kind.Name
	if kind == "Lease" || rs.cover(kind, "") {
		return nil, false
	}
	if e.Type != kube.Modified {
		return Rules{{kind, ""}}, false
	}
	is, was := leaves(e.Object), leaves(e.Old)
	differences := is.Differences(was)
	if len(differences) == 0 { // the write only reordered a list
		return Rules{{kind, ""}}, false
	}
	onlyTimes = true
	for _, d := range differences {
		if rs.cover(kind, d.Path) {
			continue
		}
		if rule := ruleFor(kind, d.Path); !slices.Contains(hiding, rule) {
			hiding = append(hiding, rule)
		}
		// A lastTransitionTime that moves without a transition is a mistake, and not a heartbeat.
		onlyTimes = onlyTimes && !strings.HasSuffix(d.Path, "lastTransitionTime") && laterTime(was[d.Path], is[d.Path], apiserver.Timestamp(e.At).Time)
	}
	return hiding, onlyTimes
}

var timestamp = regexp.MustCompile(timePattern)

// laterTime reports whether two values differ only in a time, as text or as a Unix time near now.
func laterTime(was, is string, now time.Time) bool {
	if timestamp.MatchString(is) {
		return timestamp.ReplaceAllString(was, "") == timestamp.ReplaceAllString(is, "")
	}
	number, err := strconv.ParseFloat(strings.Trim(is, `"`), 64)
	for perSecond := 1.0; err == nil && was != "" && perSecond <= 1e9; perSecond *= 1000 {
		if now.Sub(time.Unix(int64(number/perSecond), 0)).Abs() < 24*time.Hour {
			return true
		}
	}
	return false
}
