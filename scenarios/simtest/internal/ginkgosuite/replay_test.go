package ginkgosuite

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// failVariable makes one spec fail.
const failVariable = "GINKGOSUITE_FAIL"

func TestTheReplayCommandRunsTheSpecThatFailed(t *testing.T) {
	run := func(variable string, flags ...string) string {
		cmd := exec.CommandContext(t.Context(), os.Args[0], append(flags, "-ginkgo.no-color")...)
		cmd.Env = append(os.Environ(), failVariable+"=1", "SIMTEST_OUT="+t.TempDir(), variable)
		out, err := cmd.CombinedOutput()
		if err == nil || !strings.Contains(string(out), "Timed out after 1.000s") || !strings.Contains(string(out), "suite_test.go:") {
			t.Fatalf("want Gomega's own failure, got %v:\n%s", err, out)
		}
		return string(out)
	}
	first := run("SIMTEST_REPLAY=", "-test.run", "^TestControllers$")
	replay := regexp.MustCompile(`(SIMTEST_REPLAY=\S+) go test -run '(\^TestControllers\$)' -ginkgo.focus '(.*)'`).FindStringSubmatch(first)
	if replay == nil || !strings.Contains(first, "2 Passed | 1 Failed") {
		t.Fatal(first)
	}
	if again := run(replay[1], "-test.run", replay[2], "-ginkgo.focus", replay[3]); !strings.Contains(again, "Ran 1 of 3 Specs") {
		t.Error(again)
	}
}

func TestTheGuideShowsThisSuite(t *testing.T) {
	unspaced := func(file string) string {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(string(text)), "")
	}
	guide := regexp.MustCompile("##Moveanenvtestsuite.*?##").FindString(unspaced("../../../../docs/simtest.md"))
	blocks := regexp.MustCompile("```go(.*?)```").FindAllStringSubmatch(guide, -1)
	for _, block := range blocks {
		if !strings.Contains(unspaced("suite_test.go"), block[1]) {
			t.Errorf("the suite lacks %s", block[1])
		}
	}
	if len(blocks) != 2 {
		t.Errorf("the guide has %d blocks of Go", len(blocks))
	}
}
