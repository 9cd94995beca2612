//go:build fidelity

package controllers

import (
	"bytes"
	"io"
	"net/http"
	"path"
	"time"
)

// slowNetwork gives calls to a real server a latency, and its Pod watch a lag, in the model's
// sense of each: a call commits halfway, and an event comes half a latency and the lag later.
type slowNetwork struct {
	next         http.RoundTripper
	latency, lag time.Duration
}

func (n slowNetwork) RoundTrip(request *http.Request) (*http.Response, error) {
	time.Sleep(n.latency / 2)
	response, err := n.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	switch {
	case request.URL.Query().Get("watch") != "true":
		time.Sleep(n.latency / 2)
	case path.Base(request.URL.Path) == "pods":
		response.Body = delay(response.Body, n.latency/2+n.lag)
	default:
		response.Body = delay(response.Body, n.latency/2)
	}
	return response, nil
}

// delayed is a stream whose every byte comes late by the same time.
type delayed struct {
	*io.PipeReader
	source io.Closer
}

func (d delayed) Close() error {
	_ = d.PipeReader.Close() // it never fails
	return d.source.Close()
}

func delay(source io.ReadCloser, by time.Duration) io.ReadCloser {
	type chunk struct {
		data []byte
		err  error
		due  time.Time
	}
	const mostUnderWay = 1024
	chunks := make(chan chunk, mostUnderWay)
	go func() {
		defer close(chunks)
		buffer := make([]byte, 32<<10)
		for err := error(nil); err == nil; {
			var n int
			n, err = source.Read(buffer)
			chunks <- chunk{bytes.Clone(buffer[:n]), err, time.Now().Add(by)}
		}
	}()
	r, w := io.Pipe()
	go func() {
		for c := range chunks {
			time.Sleep(time.Until(c.due))
			_, _ = w.Write(c.data) // it fails only once the reader has gone, and the rest must still be drained
			if c.err != nil {
				w.CloseWithError(c.err)
			}
		}
	}()
	return delayed{r, source}
}
