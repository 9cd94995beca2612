package star

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// The limits on one reconcile, and on the top level.
const (
	maxSteps = 2_000_000
	maxCalls = 2500
	maxDepth = 200
	// maxBytes limits the memory that the running reconciles allocate, and also the size of ctx.memory.
	maxBytes = 64 << 20
	maxBits  = 4096
)

const (
	// bytesPerStep is how many bytes of a value can be traversed for the cost of one step.
	bytesPerStep = 64
	maxWeight    = maxSteps * bytesPerStep
	// tickSteps is how many steps run between two checks of the limits.
	tickSteps = 250
)

var (
	errSteps = overrun(fmt.Sprintf("it ran past the limit of %d steps", maxSteps), "look for a loop that never ends; to wait for something, return ctx.requeue(after)")
	errCalls = overrun(fmt.Sprintf("one reconcile went past the limit of %d calls", maxCalls), "look for a loop that never ends; to wait for something, return ctx.requeue(after)")
	errDepth = overrun(fmt.Sprintf("its functions call each other more than %d deep", maxDepth), "look for a recursion that never ends")
	errBytes = overrun(fmt.Sprintf("it went past the limit of %d MiB of memory", maxBytes>>20), "look for a string or a list that keeps growing")
	errBits  = overrun(fmt.Sprintf("a number went past the limit of %d bits", maxBits), "look for one that keeps growing, such as a backoff with no cap")
	errKept  = overrun(fmt.Sprintf("ctx.memory grew past the limit of %d MiB", maxBytes>>20), "remove what is no longer needed from it")
)

// meter counts the resources that one reconcile has used.
type meter struct {
	steps, bytes, calls int64
	// shared counts the bytes of all the running reconciles of the process.
	shared *int64
}

// work charges for reading a number of bytes.
func (m *meter) work(bytes int64) error {
	m.steps += bytes / bytesPerStep
	if m.steps > maxSteps {
		return errSteps
	}
	return nil
}

// alloc charges for allocating a number of bytes.
func (m *meter) alloc(bytes int64) error {
	m.bytes += bytes
	*m.shared += bytes
	if *m.shared > maxBytes {
		return errBytes
	}
	return m.work(bytes)
}

// visit charges for going through values, and all that they hold.
func (m *meter) visit(values ...starlark.Value) error {
	for _, v := range values {
		if _, isNumber := v.(starlark.Int); isNumber {
			continue
		}
		weight, err := weigh(v)
		if err == nil {
			err = m.work(weight)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// format charges for converting values to text, copies times each.
func (m *meter) format(copies int64, values ...starlark.Value) error {
	for _, v := range values {
		weight, err := weigh(v)
		if _, plain := v.(starlark.String); !plain {
			weight *= 2 // for quotes, escapes and digits
		}
		if err == nil {
			err = m.alloc(times(copies, weight))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// chargeSteps charges for the interpreter's own steps, each of which may allocate a small value.
func (m *meter) chargeSteps(steps int64) error {
	m.steps += steps
	if m.steps > maxSteps {
		return errSteps
	}
	return m.alloc(steps * slotSize)
}

// operate charges for x op y. In place, a list or a dict grows and is not copied.
func (m *meter) operate(op syntax.Token, x, y starlark.Value, inPlace bool) error {
	a, xIsInt := x.(starlark.Int)
	b, yIsInt := y.(starlark.Int)
	switch text, isText := x.(starlark.String); {
	case xIsInt && yIsInt:
		return m.arithmetic(op, bitLength(a), bitLength(b))
	case op == syntax.STAR && xIsInt:
		return m.repeat(y, a)
	case op == syntax.STAR && yIsInt:
		return m.repeat(x, b)
	case op == syntax.PERCENT && isText:
		copies := int64(1)
		if _, named := y.(starlark.Mapping); named {
			copies = int64(strings.Count(string(text), "%"))
		}
		return cmp.Or(m.alloc(size(x)), m.format(copies, y))
	}
	switch x.(type) {
	case *starlark.Dict, *starlark.Set: // their keys are hashed again
		if err := m.visit(x, y); err != nil {
			return err
		}
	case *starlark.List:
		if inPlace {
			return m.alloc(size(y))
		}
	}
	return m.alloc(size(x) + size(y))
}

func (m *meter) arithmetic(op syntax.Token, xBits, yBits int64) error {
	bits := max(xBits, yBits)
	if op == syntax.STAR {
		bits = xBits + yBits
	}
	if bits > maxBits {
		return errBits
	}
	return m.alloc(bits / 8)
}

func (m *meter) repeat(v starlark.Value, count starlark.Int) error {
	n, ok := count.Int64()
	if starlark.Len(v) <= 0 || !ok {
		return nil
	}
	each := length(v)
	if _, holdsValues := v.(starlark.Iterable); holdsValues {
		each = times(each, slotSize)
	}
	return m.alloc(times(each, n))
}

// search charges for x in y.
func (m *meter) search(x, y starlark.Value) error {
	switch y.(type) {
	case *starlark.List, starlark.Tuple, starlark.String, starlark.Bytes:
		return m.visit(x, y)
	default:
		return m.visit(x)
	}
}

// helper is what a rewritten script calls in place of an operator.
type helper func(m *meter, args starlark.Tuple) (starlark.Value, error)

// helpers returns the helpers by name. The names are not valid identifiers, so a script cannot use them.
func helpers() map[string]helper {
	all := map[string]helper{
		keyHelper: func(m *meter, args starlark.Tuple) (starlark.Value, error) { return args[0], m.visit(args[0]) },
		madeHelper: func(m *meter, args starlark.Tuple) (starlark.Value, error) {
			return detach(args[0]), m.alloc(size(args[0]))
		},
		spreadHelper: func(m *meter, args starlark.Tuple) (starlark.Value, error) {
			return args[0], m.alloc(times(length(args[0]), listSize))
		},
		fieldsHelper: fieldsOf,
		methodHelper: func(_ *meter, args starlark.Tuple) (starlark.Value, error) { return meterMethod(args[0]), nil },
	}
	for _, op := range []syntax.Token{syntax.PLUS, syntax.MINUS, syntax.STAR, syntax.SLASH, syntax.SLASHSLASH, syntax.PERCENT, syntax.AMP, syntax.PIPE, syntax.CIRCUMFLEX, syntax.LTLT, syntax.GTGT} {
		all[helperOf(op)] = func(m *meter, args starlark.Tuple) (starlark.Value, error) {
			if err := m.operate(op, args[0], args[1], false); err != nil {
				return nil, err
			}
			return starlark.Binary(op, args[0], args[1])
		}
		all[helperOf(op-syntax.PLUS+syntax.PLUS_EQ)] = func(m *meter, args starlark.Tuple) (starlark.Value, error) {
			return args[1], m.operate(op, args[0], args[1], true)
		}
	}
	for _, op := range []syntax.Token{syntax.IN, syntax.NOT_IN} {
		all[helperOf(op)] = func(m *meter, args starlark.Tuple) (starlark.Value, error) {
			if err := cmp.Or(m.search(args[0], args[1]), mismatch(args[0], args[1])); err != nil {
				return nil, err
			}
			return starlark.Binary(op, args[0], args[1])
		}
	}
	for _, op := range []syntax.Token{syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE} {
		all[helperOf(op)] = func(m *meter, args starlark.Tuple) (starlark.Value, error) {
			if err := cmp.Or(m.visit(args...), mismatch(args[0], args[1]), mismatch(args[1], args[0])); err != nil {
				return nil, err
			}
			holds, err := starlark.Compare(op, args[0], args[1])
			return starlark.Bool(holds), err
		}
	}
	return all
}

// detach copies a piece of a string or a tuple, which would otherwise keep the
// whole alive while counting as small.
func detach(v starlark.Value) starlark.Value {
	switch v := v.(type) {
	case starlark.String:
		return starlark.String(strings.Clone(string(v)))
	case starlark.Bytes:
		return starlark.Bytes(strings.Clone(string(v)))
	case starlark.Tuple:
		return slices.Clone(v)
	default:
		return v
	}
}
