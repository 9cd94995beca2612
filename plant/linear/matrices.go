package linear

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/statespace"
)

// Matrices is a plant in state space.
type Matrices struct {
	A    [][]float64
	B, C []float64
	D    float64
	// Measured, if set, replaces C for the sensor.
	Measured []float64
	Initial  []float64
	States   []string
	Noise    ProcessNoise

	// The vectors as the file has them: each may be a row or a column.
	b, c, measured, initial [][]float64
}

// ProcessNoise is white noise on the rate of change of each state.
type ProcessNoise struct {
	// Covariance is what the noise adds per second. It is nil if there is no noise.
	Covariance [][]float64
	Period     time.Duration
}

func matrix(rows *[][]float64) decl.Type {
	t := decl.List(rows, statespace.Numbers)
	t.Name = "list of rows"
	return t
}

func vector(rows *[][]float64) decl.Type { return decl.List(rows, statespace.Numbers) }

func (m *Matrices) fields() []decl.Field {
	noise := decl.Mapping(func() []decl.Field {
		return []decl.Field{
			decl.Required("covariance", matrix(&m.Noise.Covariance), "The covariance that the noise adds to the states per second, with a row and a column for each state."),
			decl.Option("period", decl.Period(&m.Noise.Period), "1s", "How often the noise that has built up is added to the states."),
		}
	}).Checked(m.checkNoise)
	return []decl.Field{
		decl.Option("a", matrix(&m.A), "", "The matrix A of dx/dt = A·x + B·u, with a row and a column for each state."),
		decl.Option("b", vector(&m.b), "", "B: how the input moves each state."),
		decl.Option("c", vector(&m.c), "", "C of y = C·x + D·u: the weight of each state in the output."),
		decl.Option("d", decl.Number(&m.D, -api.MaxLevel, api.MaxLevel), "0", "D: the share of the input that goes straight to the output."),
		decl.Option("measured", vector(&m.measured), "", "The weight of each state in what the sensor measures. By default it is c."),
		decl.Option("initial", vector(&m.initial), "", "The value of each state at time 0. By default they are all 0."),
		decl.Option("states", decl.List(&m.States, decl.Text), "", "A name for each state, for analyze to use. By default they are x1, x2 and so on."),
		decl.Option("noise", noise, "", "Process noise: random changes of the states."),
	}
}

// firstKey returns the first of the keys that were given, or "".
func (m *Matrices) firstKey() string {
	given := []bool{m.A != nil, m.b != nil, m.c != nil, m.D != 0, m.measured != nil, m.initial != nil, m.States != nil, m.Noise.Covariance != nil}
	if i := slices.Index(given, true); i >= 0 {
		return m.fields()[i].Name
	}
	return ""
}

func (m *Matrices) check() *decl.Problem {
	n := len(m.A)
	switch {
	case n == 0 || m.b == nil || m.c == nil:
		return &decl.Problem{What: "a plant in state space needs a, b and c", Hint: "give all three, such as a: [[-0.1]], b: [0.2], c: [1]"}
	case n > statespace.MaxOrder:
		return &decl.Problem{Key: "a", What: fmt.Sprintf("%d states are past the limit of %d", n, statespace.MaxOrder), Hint: "leave out the fastest states, or lump them into delay"}
	}
	problem := cmp.Or(checkSquare("a", m.A, n), flatten("b", m.b, n, &m.B), flatten("c", m.c, n, &m.C),
		flatten("measured", m.measured, n, &m.Measured), flatten("initial", m.initial, n, &m.Initial))
	switch {
	case problem != nil:
		return problem
	case m.States != nil && len(m.States) != n:
		return &decl.Problem{Key: "states", What: fmt.Sprintf("states has %s, and a has %s", record.Plural(len(m.States), "name"), record.Plural(n, "row")), Hint: "give one name for each state"}
	case m.D == 0 && isZero(m.C):
		return &decl.Problem{Key: "c", What: "c is all zeros, so the output would always be 0", Hint: "give at least one state a weight"}
	case m.Measured != nil && isZero(m.Measured):
		return &decl.Problem{Key: "measured", What: "measured is all zeros, so the sensor would read no state", Hint: "give at least one state a weight"}
	case slices.ContainsFunc(slices.Concat(slices.Concat(m.A...), m.B, m.C, m.Measured), statespace.IsTiny):
		return &decl.Problem{What: "a number is too near zero to compute with", Hint: "make it 0, or at least 1e-30"}
	case slices.ContainsFunc(slices.Concat(m.A...), func(x float64) bool { return max(x, -x) > statespace.MaxSpeed }):
		return &decl.Problem{Key: "a", What: "a state is faster than the clock's nanosecond", Hint: "leave it out; time is in seconds"}
	}
	return nil
}

func isZero(vector []float64) bool {
	return !slices.ContainsFunc(vector, func(x float64) bool { return x != 0 })
}

func checkSquare(key string, rows [][]float64, n int) *decl.Problem {
	hint := fmt.Sprintf("write %s of %s, each row in its own brackets, such as [[1, 0], [0, 1]] for two states", record.Plural(n, "row"), record.Plural(n, "number"))
	if len(rows) != n {
		return &decl.Problem{Key: key, What: fmt.Sprintf("%s has %s, and the plant has %s", key, record.Plural(len(rows), "row"), record.Plural(n, "state")), Hint: hint}
	}
	for i, row := range rows {
		if len(row) != n {
			return &decl.Problem{Key: key, What: fmt.Sprintf("%s must be square, but it has %s, and row %d has %s", key, record.Plural(n, "row"), i+1, record.Plural(len(row), "number")), Hint: hint}
		}
	}
	return nil
}

// flatten stores a row or a column of n numbers, if one was given.
func flatten(key string, rows [][]float64, n int, vector *[]float64) *decl.Problem {
	if rows == nil {
		return nil
	}
	*vector = slices.Concat(rows...)
	hint := fmt.Sprintf("write a list of %s, one for each state", record.Plural(n, "number"))
	switch {
	case len(rows) > 1 && slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != 1 }):
		return &decl.Problem{Key: key, What: key + " must be one row or one column, because a plant has one input and one output", Hint: hint}
	case len(*vector) != n:
		return &decl.Problem{Key: key, What: fmt.Sprintf("%s has %s, and the plant has %s", key, record.Plural(len(*vector), "number"), record.Plural(n, "state")), Hint: hint}
	}
	return nil
}

func (m *Matrices) checkNoise() *decl.Problem {
	const key = "covariance"
	q := m.Noise.Covariance
	if len(m.A) == 0 || len(m.A) > statespace.MaxOrder { // the plant's own check reports that
		return nil
	}
	if problem := checkSquare(key, q, len(m.A)); problem != nil {
		return problem
	}
	for i := range q {
		for j := range i {
			if q[i][j] != q[j][i] {
				what := fmt.Sprintf("the covariance is not symmetric: row %d, column %d is %g, and row %d, column %d is %g", j+1, i+1, q[j][i], i+1, j+1, q[i][j])
				return &decl.Problem{Key: key, What: what, Hint: "make the two equal"}
			}
		}
	}
	if !statespace.IsPositive(q) {
		return &decl.Problem{
			Key: key, What: "the covariance is not positive semidefinite, so some mix of the states would have a negative variance",
			Hint: "keep the diagonal at 0 or more, and the other entries small beside it",
		}
	}
	return nil
}

// StateName returns the name of a state, given its index.
func (m *Matrices) StateName(i int) string {
	if m.States != nil {
		return m.States[i]
	}
	return fmt.Sprint("x", i+1)
}
