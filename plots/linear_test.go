package plots

import (
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

func TestALinearPlantIsRefusedTheKindsThatNeedACluster(t *testing.T) {
	for _, kind := range []Kind{Sequence, Timeline} {
		_, err := Draw([]*record.Recording{recording(t, "windup", "none")}, ofKind(kind))
		if err == nil || !strings.Contains(err.Error(), "transfer function") || !strings.Contains(err.Error(), "--signal output,control") {
			t.Errorf("%s: the error is %v, want the reason and a cure", kind, err)
		}
	}
}
