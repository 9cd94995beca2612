package record

// Family is a metric as Prometheus knows it.
type Family struct {
	// Name is a counter's without its _total.
	Name string
	Type FamilyType
	Help string
	// Buckets are a histogram's upper bounds, short of +Inf.
	Buckets []float64
}

// FamilyType is a metric's type, as OpenMetrics writes it.
type FamilyType string

// The types.
const (
	Counter   FamilyType = "counter"
	Gauge     FamilyType = "gauge"
	Histogram FamilyType = "histogram"
)

// Label is one of those that tell a family's metrics apart.
type Label struct{ Name, Value string }

// Exported is what the scrapes of a lane found of one metric.
type Exported struct {
	Family *Family
	Labels []Label
	// Changes are the scrapes that found something other than the one before.
	Changes []Scrape
}

// Scrape is a metric at one time.
type Scrape struct {
	At Time
	// Values are nil if it was not to be had. A histogram has the cumulative count of
	// each bucket, +Inf last, and then the sum; any other has one value.
	Values []float64
}
