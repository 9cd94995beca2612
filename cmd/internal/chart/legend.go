package chart

import "strings"

// Legend names the marks that the chart uses.
func (c *Chart) Legend() string {
	output, setpoint := "━━ ", "┄┄ "
	if c.curve {
		output, setpoint = "⠒⠒⠒ ", "⠂ ⠂ "
	} else if c.isArea() {
		output = "▄▆ "
	}
	keys := []string{output + c.run.Total(c.run.Signal(c.run.Output), c.run.Output)}
	if name := c.run.Setpoint(c.run.Output); name != "" {
		keys = append(keys, setpoint+c.run.Total(c.run.Signal(name), name))
	}
	if c.run.ObservedOf(c.run.Output) != nil {
		keys = append(keys, string(Dot)+" observed")
	}
	for _, s := range c.troubles {
		keys = append(keys, string(Trouble)+" "+s.Trouble)
	}
	if c.clipped {
		keys = append(keys, string(above)+string(below)+" off the chart")
	}
	return strings.Join(keys, "   ")
}
