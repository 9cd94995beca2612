//go:build fidelity

package autoscaler

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
	"time"

	"k8s.io/client-go/rest"
)

// metricsRequest is one reconcile's request for metrics. It takes the millicores of each Pod that has any.
type metricsRequest chan map[string]int

// serveMetrics serves the metrics API of some namespaces on 127.0.0.1, and passes every other
// request to the API server. It returns its address.
func serveMetrics(t *testing.T, config *rest.Config, requests map[string]chan metricsRequest) string {
	t.Helper()
	target, err := url.Parse(config.Host)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0) // it would report each watch that ends with the test
	proxy.Transport, err = rest.TransportFor(config)
	must(t, err)

	mux := http.NewServeMux()
	mux.Handle("/", proxy)
	mux.HandleFunc("GET /apis/metrics.k8s.io/v1beta1/namespaces/{namespace}/pods", func(w http.ResponseWriter, r *http.Request) {
		answer := make(metricsRequest, 1)
		select {
		case requests[r.PathValue("namespace")] <- answer:
		case <-r.Context().Done():
			return
		}
		select {
		case usage := <-answer:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(podMetricsList(usage)) // a lost answer shows as a wrong count
		case <-r.Context().Done():
		}
	})
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}}
	server.Start()
	t.Cleanup(server.Close)
	return server.URL
}

func podMetricsList(usage map[string]int) any {
	type object = map[string]any
	var items []object
	for name, millicores := range usage {
		items = append(items, object{
			"metadata": object{"name": name}, "timestamp": time.Now().Format(time.RFC3339), "window": "15s",
			"containers": []object{{"name": container, "usage": object{"cpu": fmt.Sprint(millicores, "m")}}},
		})
	}
	return object{"apiVersion": "metrics.k8s.io/v1beta1", "kind": "PodMetricsList", "items": items}
}
