package tui

import "testing"

func TestAScriptIsShownAndSurvivesAWhatIf(t *testing.T) {
	u := start(t, `
duration: 1m
controllers:
  - name: mine
    source: |
      def reconcile(ctx, key):
          print("passes so far:", len(ctx.memory))
          ctx.memory[ctx.now()] = True
          return ctx.requeue(20)
`)
	u.keys("s").sees("mine.star", `1  def reconcile\(ctx, key\):`).keys("esc")
	u.keys("end").sees("logs: passes so far: 3")
	u.keys("g").enter("25s").keys("i").choose("crashController").keys("enter end").sees("logs: passes so far: 0").misses("so far: 3")
}
