package record

// Family is a metric as Prometheus knows it.
type Family struct {
	// Name is the metric's name, without the _total suffix of a counter.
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

// Label is a Prometheus label, which distinguishes the metrics of a family.
type Label struct{ Name, Value string }

// Exported is what the scrapes of a lane found of one metric.
type Exported struct {
	Family *Family
	Labels []Label
	// Changes are the scrapes whose values differ from the previous scrape.
	Changes []Scrape
}

// Scrape is a metric at one time.
type Scrape struct {
	At Time
	// Values is nil if the scrape did not find the metric. A histogram has the
	// cumulative count of each bucket, +Inf last, and then the sum. Other types have
	// one value.
	Values []float64
}
