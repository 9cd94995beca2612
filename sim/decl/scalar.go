package decl

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Syntax is the kind of text that a scalar takes, beside its Words.
type Syntax int

// The syntaxes.
const (
	OnlyWords Syntax = iota
	AnyText
	WholeNumber
	AnyNumber
	TimeSpan
	Truth
	// Quantity is a number with a unit that is not of time.
	Quantity
	// Instant is a duration, or a clock time.
	Instant
)

// Scalar reads a value from its source text, not from the value that a YAML
// library decoded. That keeps 2.7 from becoming 2, and 010 from becoming 8.
type Scalar struct {
	Syntax Syntax
	Words  []string
	// Declared, unless empty, is the pattern of the words that a scenario can add by declaring them.
	Declared string
	Min, Max float64 // of a number
	// Set stores the value and returns its canonical spelling.
	Set func(text string) (string, *Problem)
}

// IsLiteral reports whether JSON writes a value, in its canonical spelling,
// without quotes.
func (s *Scalar) IsLiteral(canonical string) bool {
	return s.Syntax == Truth || (s.Syntax == WholeNumber || s.Syntax == AnyNumber) && !slices.Contains(s.Words, canonical)
}

// Text is any text, kept as written.
func Text(p *string) Type {
	return Type{Name: "text", Scalar: &Scalar{Syntax: AnyText, Set: func(text string) (string, *Problem) {
		*p = text
		return text, nil
	}}}
}

// Bool is true or false; yes, no, on and off are read too.
func Bool(p *bool) Type {
	return Type{Name: "true or false", Scalar: &Scalar{Syntax: Truth, Set: func(text string) (string, *Problem) {
		switch Fold(text) {
		case "true", "yes", "on":
			*p = true
		case "false", "no", "off":
			*p = false
		default:
			return "", &Problem{What: fmt.Sprintf("%q is neither true nor false", text), Hint: "write true or false"}
		}
		return strconv.FormatBool(*p), nil
	}}}
}

// Count is a whole number from least to most.
func Count(p *int, least, most int) Type {
	set := func(text string) (string, *Problem) {
		x, problem := ParseNumber(text)
		hint := func() string { return fmt.Sprintf("write a whole number from %d to %d", least, most) }
		switch {
		case problem != nil:
			return "", &Problem{What: problem.What, Hint: hint()}
		case x != math.Trunc(x):
			return "", &Problem{What: text + " is a fraction, and this is a count", Hint: hint()}
		case x < 0:
			return "", &Problem{What: text + " is negative, and this is a count", Hint: hint()}
		case x < float64(least):
			return "", &Problem{What: text + " is too small", Hint: hint()}
		case x > float64(most):
			return "", &Problem{What: fmt.Sprintf("%s is past the limit of %d", text, most), Hint: hint()}
		}
		*p = int(x)
		return strconv.Itoa(*p), nil
	}
	return Type{Name: "count", Scalar: &Scalar{Syntax: WholeNumber, Min: float64(least), Max: float64(most), Set: set}}
}

// Seed is any whole number that fits 64 bits.
func Seed(p *uint64) Type {
	set := func(text string) (string, *Problem) {
		n, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimSpace(text), ".0"), 10, 64)
		if err != nil {
			return "", &Problem{What: fmt.Sprintf("%q is not a seed", text), Hint: "write a whole number, 0 or more"}
		}
		*p = n
		return strconv.FormatUint(n, 10), nil
	}
	return Type{Name: "whole number", Scalar: &Scalar{Syntax: WholeNumber, Max: math.MaxUint64, Set: set}}
}

// Number is any number from least to most.
func Number(p *float64, least, most float64) Type {
	set := func(text string) (string, *Problem) {
		x, problem := ParseNumber(text)
		if problem != nil {
			return "", problem
		}
		if x < least || x > most {
			return "", &Problem{What: text + " is out of range", Hint: fmt.Sprintf("write a number from %g to %g", least, most)}
		}
		*p = x
		return strconv.FormatFloat(x, 'g', -1, 64), nil
	}
	return Type{Name: "number", Scalar: &Scalar{Syntax: AnyNumber, Min: least, Max: most, Set: set}}
}

// Probability is a number from 0 to 1, or a percentage with its sign.
func Probability(p *float64) Type {
	t := Number(p, 0, 1)
	plain := t.Scalar.Set
	t.Name = "0 to 1"
	t.Scalar.Set = func(text string) (string, *Problem) {
		if digits, ok := strings.CutSuffix(text, "%"); ok {
			if x, problem := ParseNumber(digits); problem == nil {
				text = strconv.FormatFloat(x/100, 'g', -1, 64)
			}
		}
		return plain(text)
	}
	return t
}

var plainDigits = strings.NewReplacer("_", "", "−", "-")

// ParseNumber reads a finite decimal number.
func ParseNumber(text string) (float64, *Problem) {
	digits := plainDigits.Replace(strings.TrimSpace(text))
	x, err := strconv.ParseFloat(digits, 64)
	if err == nil && strings.Trim(digits, "0123456789+-.eE") == "" {
		return x, nil
	}
	hint := "write a number, such as 3 or 0.25"
	if strings.Contains(text, ",") {
		hint = "write it without commas, and with a point for decimals"
	}
	return 0, &Problem{What: fmt.Sprintf("%q is not a number", text), Hint: hint}
}

// Choice is one word of an enumeration, and the value that it stands for.
type Choice[T any] struct {
	Word  string
	Value T
	// Also are other spellings, which are read but not advertised.
	Also []string
}

// OneOf is one of the given words, in any letter case.
func OneOf[T any](p *T, choices ...Choice[T]) Type {
	words := Names(choices, func(c Choice[T]) string { return c.Word })
	set := func(text string) (string, *Problem) {
		for _, c := range choices {
			if Same(c.Word, text) || Index(c.Also, text) >= 0 {
				*p = c.Value
				return c.Word, nil
			}
		}
		return "", &Problem{What: fmt.Sprintf("unknown value %q", text), Hint: Suggest(text, words)}
	}
	return Type{Name: Or(words), Scalar: &Scalar{Words: words, Set: set}}
}

// Word is [OneOf] for words that stand for themselves.
func Word[T ~string](p *T, words ...T) Type {
	choices := make([]Choice[T], len(words))
	for i, w := range words {
		choices[i] = Choice[T]{Word: string(w), Value: w}
	}
	return OneOf(p, choices...)
}

// offSynonyms are the words that are accepted for "off" and "never".
var offSynonyms = []string{"off", "never", "none", "no", "false"}

// OrWord returns t extended with a word, on which it calls set. If the word is
// "off" or "never", its synonyms are read too.
func (t Type) OrWord(word string, set func()) Type {
	scalar := *t.Scalar
	inner := scalar.Set
	scalar.Words = append(slices.Clone(scalar.Words), word)
	scalar.Set = func(text string) (string, *Problem) {
		if Same(word, text) || slices.Contains(offSynonyms, word) && Index(offSynonyms, text) >= 0 {
			set()
			return word, nil
		}
		canonical, problem := inner(text)
		if problem != nil {
			problem.Hint += ", or " + word
		}
		return canonical, problem
	}
	t.Name += " or " + word
	t.Scalar = &scalar
	return t
}

// Where returns a copy of t that rejects any text for which check returns a
// problem.
func (t Type) Where(check func(text string) *Problem) Type {
	scalar, set := *t.Scalar, t.Scalar.Set
	scalar.Set = func(text string) (string, *Problem) {
		if problem := check(text); problem != nil {
			return "", problem
		}
		return set(text)
	}
	t.Scalar = &scalar
	return t
}
