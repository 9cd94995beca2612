package lab

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func TestShardsPartitionTheJobsFromEitherOrigin(t *testing.T) {
	for count := 1; count <= 5; count++ {
		for _, origin := range []int{0, 1} {
			owners := make([]int, 17)
			for index := origin; index < origin+count; index++ {
				text := fmt.Sprintf("%d/%d", index, count)
				shard, err := ParseShard(text)
				if err != nil || shard.String() != text {
					t.Fatalf("%s is read as %v, %v", text, shard, err)
				}
				for n := range owners {
					if shard.Has(n) {
						owners[n]++
					}
				}
			}
			for n, got := range owners {
				if got != 1 {
					t.Errorf("of %d shards from %d, %d have job %d", count, origin, got, n)
				}
			}
		}
	}
	if first := (Shard{1, 3}); !first.Has(0) || !first.Has(3) || !(Shard{}).Has(7) {
		t.Error("1/3 should have jobs 0 and 3, and the zero value every job")
	}
}

func TestABadShardSaysWhatToWrite(t *testing.T) {
	for text, want := range map[string]string{
		"": "write I/N", "2": "write I/N", "/4": "write I/N", "-1/4": "write I/N", "1/2/3": "write I/N", "1.5/4": "write I/N",
		"0/0": "at least one shard", "5/4": "from 1 to 4, or from 0 to 3",
	} {
		if _, err := ParseShard(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestShardsTogetherAreTheSweep(t *testing.T) {
	options := spec.GridOptions{
		Options: spec.Options{Set: []string{jitter}}, Seeds: "4",
		Vary: []string{"api.watchDelay.Pod=0s,1s,2s", "controllers.cached.requeueAfter=1s,off"},
	}
	whole := runSweep(t, lesson("double-create"), options)
	for _, count := range []int{2, 4, 7} {
		joined := make([]record.Row, len(whole.Rows))
		for index := range count {
			grid, err := spec.ParseGrid("test.yaml", lesson("double-create"), options)
			if err != nil {
				t.Fatal(err)
			}
			sweeper := NewSweeper(grid)
			sweeper.Shard = Shard{index, count}
			if _, err := sweeper.Check(t.Context()); err != nil {
				t.Fatal(err)
			}
			part, err := sweeper.Run(t.Context())
			if err != nil || part.Interrupted || part.Finished() != part.ShardPoints {
				t.Fatalf("shard %s: %+v, %v", sweeper.Shard, part, err)
			}
			for point, row := range part.Rows {
				joined[point] = append(joined[point], row...)
			}
		}
		if diff := cmp.Diff(whole.Rows, joined); diff != "" {
			t.Errorf("%d shards differ from one run (-whole +joined):\n%s", count, diff)
		}
	}
}
