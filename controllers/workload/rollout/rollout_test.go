package rollout

import (
	"slices"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant/api"
)

// sizesAfter returns the size of each ReplicaSet, oldest first, once the steps are applied.
func sizesAfter(d Deployment, steps []Resize) (sizes []int) {
	for _, s := range d.Sets {
		sizes = append(sizes, s.Replicas)
	}
	for _, step := range steps {
		sizes[step.Set] = step.Size
	}
	return sizes
}

// The numbers are from TestScale in Kubernetes' pkg/controller/deployment/sync_test.go.
func TestProportionalScaling(t *testing.T) {
	for _, c := range []struct {
		from, fromSurge, to, toSurge int
		sizes, want                  []int
	}{
		{10, 0, 12, 0, []int{10}, []int{12}},
		{5, 0, 10, 0, []int{3, 2}, []int{6, 4}},
		{5, 0, 3, 0, []int{3, 2}, []int{2, 1}},
		{9, 0, 4, 0, []int{1, 8}, []int{0, 4}},
		{7, 0, 10, 0, []int{2, 3, 2}, []int{3, 4, 3}},
		{13, 0, 8, 0, []int{3, 8, 2}, []int{2, 5, 1}},
		{3, 0, 4, 0, []int{1, 1, 1}, []int{1, 1, 2}},
		{3, 0, 2, 0, []int{1, 1, 1}, []int{0, 1, 1}},
		{6, 0, 0, 0, []int{1, 2, 3}, []int{0, 0, 0}},
		{10, 2, 20, 2, []int{6, 6}, []int{11, 11}},
		{10, 3, 50, 6, []int{8, 5}, []int{34, 22}},
	} {
		d := Deployment{Replicas: c.to, Surge: c.toSurge}
		for _, size := range c.sizes {
			d.Sets = append(d.Sets, Set{Replicas: size, SizedFor: c.from, Ceiling: c.from + c.fromSurge})
		}
		if got := sizesAfter(d, d.Scale()); !d.Rescaled() || !slices.Equal(got, c.want) {
			t.Errorf("%v from %d to %d replicas: got %v (rescaled: %v), want %v", c.sizes, c.from, c.to, got, d.Rescaled(), c.want)
		}
	}
}

// The numbers are from Kubernetes' pkg/controller/deployment/rolling_test.go. There are 10 replicas.
func TestRollingStep(t *testing.T) {
	for _, c := range []struct {
		name                                         string
		surge, unavailable                           int
		oldSize, oldAvailable, newSize, newAvailable int
		want                                         []int
	}{
		{"the new set takes the surge", 2, 0, 10, 10, 0, 0, []int{10, 2}},
		{"the new set takes all the room", 2, 0, 5, 5, 0, 0, []int{5, 7}},
		{"the surge is used up", 2, 0, 10, 10, 2, 0, []int{10, 2}},
		{"the new set is too large", 2, 0, 2, 2, 11, 11, []int{2, 10}},
		{"the old set gives up maxUnavailable", 0, 2, 10, 10, 0, 0, []int{8, 0}},
		{"unavailable old Pods go first", 0, 2, 10, 8, 0, 0, []int{8, 0}},
		{"one unavailable and one available Pod go", 0, 2, 10, 9, 0, 0, []int{8, 0}},
		{"unavailable new Pods stall the rollout", 0, 2, 8, 8, 2, 0, []int{8, 2}},
	} {
		d := Deployment{Replicas: 10, Surge: c.surge, Unavailable: c.unavailable, Sets: []Set{
			{Replicas: c.oldSize, Available: c.oldAvailable}, {Replicas: c.newSize, Available: c.newAvailable, New: true},
		}}
		if got := sizesAfter(d, d.Roll()); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

// The rules are those of the Progressing condition in Kubernetes' Deployment documentation.
func TestProgressDeadline(t *testing.T) {
	const deadline = 10 * time.Minute
	stalled := Status{Revision: 2, Replicas: 4, Updated: 1, Ready: 3, Available: 3, Progress: api.Rolling}
	for _, c := range []struct {
		name string
		now  time.Duration
		edit func(*Status)
		want api.Progress
	}{
		{"at the deadline", deadline, func(*Status) {}, api.Rolling},
		{"past the deadline", deadline + time.Second, func(*Status) {}, api.PastDeadline},
		{"a new ReplicaSet", time.Hour, func(s *Status) { s.Revision++ }, api.Rolling},
		{"the new set grows", time.Hour, func(s *Status) { s.Replicas, s.Updated = 5, 2 }, api.Rolling},
		{"an old set shrinks", time.Hour, func(s *Status) { s.Replicas-- }, api.Rolling},
		{"a Pod becomes ready", time.Hour, func(s *Status) { s.Ready++ }, api.Rolling},
		{"complete", time.Hour, func(s *Status) { s.Replicas, s.Updated = 3, 3 }, api.RolledOut},
	} {
		is := stalled
		c.edit(&is)
		if got := Judge(stalled, is, 3, deadline, c.now).Progress; got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

// The order is that of ActivePodsWithRanks in Kubernetes' pkg/controller/controller_utils.go.
func TestDeletionOrder(t *testing.T) {
	const now = 100 * time.Hour
	want := []Pod{
		{UID: 9, Pending: true},
		{UID: 8, Node: "a", Pending: true},
		{UID: 7, Node: "b"},
		{UID: 6, Node: "crowded", Ready: true},
		{UID: 5, Node: "c", Ready: true, ReadySince: now - time.Minute},
		{UID: 4, Node: "d", Ready: true, Restarts: 3},
		{UID: 3, Node: "e", Ready: true, Created: now - time.Hour},
		{UID: 2, Node: "f", Ready: true},
	}
	pods := slices.Clone(want)
	slices.Reverse(pods)
	related := append(slices.Clone(pods), Pod{UID: 1, Node: "crowded"})
	if got := DeletionOrder(now, pods, related, func(p Pod) Pod { return p }); !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
