package plots

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/markdown"
)

// nextHeading begins a lesson's last section, which introduces the lesson that follows it in the whole course.
const nextHeading = "\n## Next\n"

// withNext returns a lesson whose last section leads to the entry that follows it in a site. The lesson's own
// introduction is kept only if it is about that entry, or about no lesson and nothing follows.
func withNext(lesson string, following []Entry) string {
	body, introduction, found := strings.Cut(lesson, nextHeading)
	if !found {
		return lesson
	}
	introduction = strings.TrimSpace(introduction)
	if len(following) == 0 {
		if strings.HasPrefix(introduction, "`") {
			return body
		}
		return lesson
	}
	next := following[0]
	if next.Run == nil {
		return fmt.Sprintf("%s%s[%s](./%s)\n", body, nextHeading, markdown.Escape(next.Title), indexPage)
	}
	name := "`" + next.Run.Name + "`"
	rest, introduces := strings.CutPrefix(introduction, name)
	if !introduces {
		rest = ": " + markdown.Escape(next.Title)
	}
	return fmt.Sprintf("%s%s[%s](./%s)%s\n", body, nextHeading, name, url.PathEscape(pageOf(next.Run.Name)), rest)
}
