// Package serve is the HTTP server of `loopsim serve`. It serves pages from memory and answers their requests with
// the engine. No address names a file, and nothing is written.
//
// This package is not a stable API.
package serve

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/engine"
	"github.com/loopsim/loopsim/plots"
)

const enginePath, watchPath = "engine", "watch"

// Listen listens on the loopback address only. Port 0 picks a free port.
func Listen(port int) (*net.TCPListener, error) {
	return net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
}

// Endpoints are those of a page that is served and has no files to watch.
var Endpoints = engine.Endpoints{Server: enginePath}

// Site returns the handler of a site of live pages. It calls pages for each request for one.
func Site(port int, pages func() ([]plots.Page, error)) http.Handler {
	mux := newMux()
	page := func(w http.ResponseWriter, r *http.Request) {
		all, err := pages()
		name := r.PathValue("page")
		if name == "" {
			name = "index.html"
		}
		switch i := slices.IndexFunc(all, func(p plots.Page) bool { return p.Name == name }); {
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		case i < 0:
			http.NotFound(w, r)
		default:
			writePage(w, all[i].Write)
		}
	}
	mux.HandleFunc("GET /{$}", page)
	mux.HandleFunc("GET /{page}", page)
	return ownOriginOnly(port, mux)
}

func newMux() *http.ServeMux {
	mux, e := http.NewServeMux(), engine.New()
	mux.HandleFunc("POST /"+enginePath, func(w http.ResponseWriter, r *http.Request) {
		request, err := io.ReadAll(http.MaxBytesReader(w, r.Body, engine.MaxRequestBytes))
		if err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		write(w, "application/json", e.Handle(r.Context(), request))
	})
	return mux
}

func writePage(w http.ResponseWriter, page plots.File) {
	var b bytes.Buffer
	if err := page(&b); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	write(w, "text/html; charset=utf-8", b.Bytes())
}

func write(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(body) // the browser has gone away
}

// ownOriginOnly refuses the requests that another site can make a browser send. A foreign Host is a name that has
// been pointed at 127.0.0.1, which would let that site read the scenario.
func ownOriginOnly(port int, next http.Handler) http.Handler {
	suffix := ":" + strconv.Itoa(port)
	if port == 80 { // browsers leave it out
		suffix = ""
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Cache-Control", "no-store")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("X-Frame-Options", "DENY")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		host, origin := strings.ToLower(r.Host), r.Header.Get("Origin")
		if host != "127.0.0.1"+suffix && host != "localhost"+suffix || origin != "" && origin != "http://"+host {
			http.Error(w, "loopsim answers only its own pages, at http://127.0.0.1"+suffix+"/", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
