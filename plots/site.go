package plots

import (
	"github.com/loopsim/loopsim/plots/internal/player"
	"github.com/loopsim/loopsim/sim/record"
)

// Entry is an item of a site's index.
type Entry struct {
	// Heading is the heading of the index section that holds the entry.
	Heading string
	Card
	// Run, if there is one, gets a player, which the entry links to.
	Run *record.Recording
}

// Page is a file of a site.
type Page struct {
	Name  string
	Write File
}

// SiteMark is in the first kilobyte of every page of a site.
const SiteMark = `<meta name="generator" content="loopsim">`

const indexPage = "index.html"

// SitePages returns the names of the files that [DrawSite] gives for runs with these names.
func SitePages(runs []string) []string {
	pages := []string{indexPage}
	for _, name := range runs {
		pages = append(pages, pageOf(name))
	}
	return pages
}

// DrawSite returns a player for each run, linked in order, followed by their index. The runs' names must be
// distinct, and valid as file names.
func DrawSite(title, about string, entries []Entry, o Options) ([]Page, error) {
	o.Format = HTML
	if err := o.Check(); err != nil {
		return nil, err
	}
	index := player.Index{Title: title, About: about, Theme: o.theme()}
	var runs []*record.Recording
	for i, e := range entries {
		item := player.Item{Heading: e.Heading, Kicker: e.Kicker, Link: player.Link{Text: e.Title}, Text: e.Text, Commands: e.Commands}
		if e.Picture != nil {
			item.Picture = e.Picture.URL()
		}
		if e.Run != nil {
			run := *e.Run
			run.Lesson = withNext(run.Lesson, entries[i+1:])
			item.Link.To, runs = pageOf(run.Name), append(runs, &run)
		}
		index.Items = append(index.Items, item)
	}
	var pages []Page
	for i, r := range runs {
		o, err := o.resolve(r)
		if err != nil {
			return nil, err
		}
		var links []player.Link
		if i > 0 {
			links = append(links, player.Link{Text: "← " + runs[i-1].Name, To: pageOf(runs[i-1].Name)})
		}
		links = append(links, player.Link{Text: "Index", To: indexPage})
		if i+1 < len(runs) {
			links = append(links, player.Link{Text: runs[i+1].Name + " →", To: pageOf(runs[i+1].Name)})
		}
		pages = append(pages, Page{pageOf(r.Name), playerFile(r, o, links)})
	}
	return append(pages, Page{indexPage, index.Write}), nil
}

func pageOf(run string) string { return run + ".html" }
