package plots

import (
	"fmt"
	"net/url"
	"strings"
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
		return fmt.Sprintf("%s%s[%s](./%s)\n", body, nextHeading, escapeMarkdown(next.Title), indexPage)
	}
	name := "`" + next.Run.Name + "`"
	rest, introduces := strings.CutPrefix(introduction, name)
	if !introduces {
		rest = ": " + escapeMarkdown(next.Title)
	}
	return fmt.Sprintf("%s%s[%s](./%s)%s\n", body, nextHeading, name, url.PathEscape(pageOf(next.Run.Name)), rest)
}

func escapeMarkdown(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>&", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
