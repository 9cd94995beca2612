package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// determiner comes before a noun. It tells "a pass" from "a script that passes".
const determiner = `(?:an?|the|each|every|one|per|no|its|this|any|another|next|last|failed|many)\s+`

// bannedWords lists words that readers did not understand, with the field's own term for each.
var bannedWords = []struct {
	pattern *regexp.Regexp
	use     string
}{
	{regexp.MustCompile(`(?i)\b(?:` + determiner + `pass(?:es)?|(?:between|of|\d+)\s+passes)\b`), "reconcile"},
	{regexp.MustCompile(`(?i)\bthe\s+store\b`), "the API server"},
	{regexp.MustCompile(`(?i)\bnews\b`), "event or measurement"},
	{regexp.MustCompile(`(?i)\b(?:` + determiner + `look|(?:never|between)\s+looks|look\s+again)\b`), "check"},
	{regexp.MustCompile(`(?i)\bmend(?:s|ed)?\b`), "fix"},
	{regexp.MustCompile(`(?i)\bwoken?\b`), "triggered"},
	{regexp.MustCompile(`(?i)\bfor\s+want\s+of\b`), "because"},
	{regexp.MustCompile(`\d\s+like\s+it\b`), "similar cases"},
}

func checkWords(t *testing.T, place, text string) {
	t.Helper()
	for _, banned := range bannedWords {
		for _, at := range banned.pattern.FindAllStringIndex(text, -1) {
			t.Errorf("%s has %q in %q: write %q", place, text[at[0]:at[1]], text[max(at[0]-30, 0):min(at[1]+30, len(text))], banned.use)
		}
	}
}

func TestTheBannedWordsAreRecognized(t *testing.T) {
	for text, want := range map[string]bool{
		"Each pass ends": true, "the time between passes": true, "in the\nstore": true, "old news": true, "a new spec, and a look": true,
		"a script that passes": false, "look for a loop": false, "Stores an object": false, "it bypasses backoff": false,
	} {
		got := false
		for _, banned := range bannedWords {
			got = got || banned.pattern.MatchString(text)
		}
		if got != want {
			t.Errorf("%q is banned: %v, want %v", text, got, want)
		}
	}
}

func TestHelpUsesPlainWords(t *testing.T) {
	listed := regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`)
	commands := [][]string{nil}
	for i := 0; i < len(commands); i++ {
		name := strings.Join(commands[i], " ")
		help, _ := loopsim(strings.Fields(name + " --help")...)
		checkWords(t, "the help of loopsim "+name, help)
		for _, sub := range listed.FindAllStringSubmatch(help, -1) {
			if sub[1] != "help" && len(commands[i]) < 2 {
				commands = append(commands, strings.Fields(name+" "+sub[1]))
			}
		}
	}
	if len(commands) < 20 {
		t.Errorf("found only the commands %v", commands)
	}
}

func TestTheReferencePagesUsePlainWords(t *testing.T) {
	for _, name := range []string{"reference.md", "script-reference.md"} {
		_, text := readPage(t, name)
		checkWords(t, name, text)
	}
}

func TestTheLessonsSummariesUsePlainWords(t *testing.T) {
	lessontest.Slow(t)
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, file, _ := scenarios.Lesson(name)
			s, err := spec.Parse(name, file, spec.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, lane := range lab.Run(s, record.Full).Lanes {
				checkWords(t, "the summary of "+lane.Name, lane.Summary.String())
			}
		})
	}
}
