package lab

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Shard is one of Count equal shares of a list of numbered jobs. The zero value has all the jobs.
type Shard struct {
	// Index is from 0 to Count, and 0 is the same share as Count. So a CI matrix,
	// which counts from 1, and an Indexed Job, which counts from 0, both cover the jobs.
	Index, Count int
}

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, badIndex := strconv.ParseUint(before, 10, 30)
	count, badCount := strconv.ParseUint(after, 10, 30)
	switch {
	case badIndex != nil || badCount != nil:
		return Shard{}, errors.New("write I/N in whole numbers, such as 2/4 for the second of four shards")
	case count == 0:
		return Shard{}, errors.New("there must be at least one shard: make N 1 or more")
	case index > count:
		return Shard{}, fmt.Errorf("there is no shard %d of %d: count from 1 to %d, or from 0 to %d", index, count, count, count-1)
	}
	return Shard{int(index), int(count)}, nil
}

// Has reports whether job n, counted from 0, belongs to this shard. Jobs are assigned round-robin from shard 1 on,
// since neighbouring jobs tend to have similar costs.
func (s Shard) Has(n int) bool { return !s.Partial() || (n+1)%s.Count == s.Index%s.Count }

// Partial reports whether there are other shards.
func (s Shard) Partial() bool { return s.Count > 1 }

// String formats the shard as [ParseShard] reads it.
func (s Shard) String() string {
	if s.Count == 0 {
		return "1/1"
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}
