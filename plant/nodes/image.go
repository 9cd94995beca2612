package nodes

import (
	"slices"
	"strings"
	"unicode"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// MissingImages are the names of the images that no node can pull, or words in those names.
type MissingImages []string

// Type declares the option.
func (m *MissingImages) Type() decl.Type {
	return decl.Type{Name: "names, or none", Scalar: &decl.Scalar{Syntax: decl.AnyText, Words: []string{"none"}, Set: func(text string) (string, *decl.Problem) {
		*m = strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		if len(*m) == 0 || decl.Same(text, "none") {
			*m = nil
			return "none", nil
		}
		return strings.Join(*m, ", "), nil
	}}}
}

// Has reports whether any image in a space-separated list is missing.
func (m MissingImages) Has(images string) bool {
	if len(m) == 0 || images == "" {
		return false
	}
	words := strings.FieldsFunc(images, func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(append(words, strings.Fields(images)...), func(name string) bool { return slices.Contains(m, name) })
}

// pull reports whether the container's image could be pulled. If not, the Pod waits for
// another image: the kubelet's retries would change nothing, and are left out.
func (c *Container) pull() bool {
	if !c.imageMissing() {
		return true
	}
	c.emit(record.Event{Actor: api.Kubelet, Reason: reasonUnpulled, Text: "cannot pull image " + c.image})
	c.halt(waiting, false)
	c.ran = false
	c.report(false, api.ImagePullBackOff)
	return false
}

func (c *Container) imageMissing() bool { return c.pool.config.MissingImages.Has(c.image) }

// replaceImage restarts the container in place, as its Pod has been given another image. The kubelet of a silent
// node does that when it resyncs.
func (c *Container) replaceImage(image string) {
	if c.node.silent() {
		return
	}
	c.image = image
	if c.state != stopping && c.state != ended {
		c.halt(waiting, true)
		c.timer.After(0)
	}
}
