package star

import (
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// These helpers replace no operator. Each returns its argument.
const (
	keyHelper    = "$key"    // which is about to be hashed
	madeHelper   = "$made"   // which is new
	spreadHelper = "$spread" // which is about to be copied into arguments
	methodHelper = "$method" // which may be a method, and is then metered
	fieldsHelper = "$fields" // whose field is about to be read or set; see [fieldsOf]
)

func helperOf(op syntax.Token) string { return "$" + op.String() }

// rewriter rewrites each operation of unbounded cost as a call of a helper. It keeps every position, so a
// traceback shows the script as it was written.
type rewriter struct {
	methods []string
	// dictFields means that a dot reaches the entries of a dict.
	dictFields bool
	// ownLen means that the script uses the name len other than to call it, and so may have its own.
	ownLen bool
	// lists means that the script calls list, and cachedLists that it does so without live = True.
	lists, cachedLists bool
}

func newRewriter(file *syntax.File) *rewriter {
	uncalled := 0
	syntax.Walk(file, func(n syntax.Node) bool {
		if c, ok := n.(*syntax.CallExpr); ok && isName(c.Fn, "len") {
			uncalled--
		} else if x, ok := n.(syntax.Expr); ok && isName(x, "len") {
			uncalled++
		}
		return true
	})
	return &rewriter{ownLen: uncalled > 0, methods: slices.Concat(starlark.String("").AttrNames(), starlark.Bytes("").AttrNames(),
		new(starlark.List).AttrNames(), new(starlark.Dict).AttrNames(), new(starlark.Set).AttrNames())}
}

func call(name string, at syntax.Position, args ...syntax.Expr) syntax.Expr {
	return &syntax.CallExpr{Fn: &syntax.Ident{NamePos: at, Name: name}, Lparen: at, Args: args, Rparen: at}
}

func (r *rewriter) block(stmts []syntax.Stmt) (out []syntax.Stmt) {
	for _, stmt := range stmts {
		switch s := stmt.(type) {
		case *syntax.AssignStmt:
			s.RHS = r.expr(s.RHS)
			if s.Op == syntax.EQ {
				s.LHS = r.target(s.LHS)
			} else {
				out = append(out, r.augmented(s)...)
			}
		case *syntax.DefStmt:
			r.arguments(s.Params, false)
			s.Body = r.block(s.Body)
		case *syntax.ExprStmt:
			s.X = r.expr(s.X)
		case *syntax.IfStmt:
			s.Cond, s.True, s.False = r.expr(s.Cond), r.block(s.True), r.block(s.False)
		case *syntax.ForStmt:
			s.Vars, s.X, s.Body = r.target(s.Vars), r.expr(s.X), r.block(s.Body)
		case *syntax.WhileStmt:
			s.Cond, s.Body = r.expr(s.Cond), r.block(s.Body)
		case *syntax.ReturnStmt:
			s.Result = r.expr(s.Result)
		}
		out = append(out, stmt)
	}
	return out
}

// augmented turns x += y into x += helper(x, y), which leaves the in-place assignment to the interpreter. It
// returns extra statements which ensure that the parts of x are evaluated only once.
func (r *rewriter) augmented(s *syntax.AssignStmt) (before []syntax.Stmt) {
	hold := func(name string, x syntax.Expr) func() syntax.Expr {
		ident := func() syntax.Expr { return &syntax.Ident{NamePos: s.OpPos, Name: name} }
		before = append(before, &syntax.AssignStmt{OpPos: s.OpPos, Op: syntax.EQ, LHS: ident(), RHS: x})
		return ident
	}
	var place func() syntax.Expr
	switch x := bare(s.LHS).(type) {
	case *syntax.Ident:
		place = func() syntax.Expr { return &syntax.Ident{NamePos: x.NamePos, Name: x.Name} }
	case *syntax.DotExpr:
		whole := hold("$whole", r.receiver(x))
		place = func() syntax.Expr { return &syntax.DotExpr{X: whole(), Dot: x.Dot, NamePos: x.NamePos, Name: x.Name} }
	case *syntax.IndexExpr:
		whole, index := hold("$whole", r.expr(x.X)), hold("$index", r.key(x.Y))
		place = func() syntax.Expr {
			return &syntax.IndexExpr{X: whole(), Lbrack: x.Lbrack, Y: index(), Rbrack: x.Rbrack}
		}
	default:
		return nil // the resolver refuses it
	}
	s.LHS, s.RHS = place(), call(helperOf(s.Op), s.OpPos, place(), s.RHS)
	return before
}

func bare(x syntax.Expr) syntax.Expr {
	if paren, ok := x.(*syntax.ParenExpr); ok {
		return bare(paren.X)
	}
	return x
}

// target rewrites what is assigned to.
func (r *rewriter) target(x syntax.Expr) syntax.Expr {
	var items []syntax.Expr
	switch x := bare(x).(type) {
	case *syntax.DotExpr:
		x.X = r.receiver(x)
	case *syntax.IndexExpr:
		x.X, x.Y = r.expr(x.X), r.key(x.Y)
	case *syntax.ListExpr:
		items = x.List
	case *syntax.TupleExpr:
		items = x.List
	}
	for _, item := range items {
		r.target(item)
	}
	return x
}

func (r *rewriter) key(x syntax.Expr) syntax.Expr {
	if _, literal := x.(*syntax.Literal); literal {
		return x
	}
	return call(keyHelper, syntax.Start(x), r.expr(x))
}

// arguments rewrites the arguments of a call, or the defaults of a function's parameters.
func (r *rewriter) arguments(args []syntax.Expr, ofCall bool) {
	for i, arg := range args {
		named, _ := arg.(*syntax.BinaryExpr)
		starred, _ := arg.(*syntax.UnaryExpr)
		switch {
		case named != nil && named.Op == syntax.EQ:
			named.Y = r.expr(named.Y)
		case !ofCall:
		case starred != nil && (starred.Op == syntax.STAR || starred.Op == syntax.STARSTAR):
			starred.X = call(spreadHelper, starred.OpPos, r.expr(starred.X))
		default:
			args[i] = r.expr(arg)
		}
	}
}

func (r *rewriter) each(list []syntax.Expr) {
	for i, x := range list {
		list[i] = r.expr(x)
	}
}

func (r *rewriter) expr(x syntax.Expr) syntax.Expr {
	switch x := x.(type) {
	case *syntax.BinaryExpr:
		x.X, x.Y = r.expr(x.X), r.expr(x.Y)
		if !r.isCheap(x) {
			return call(helperOf(x.Op), x.OpPos, x.X, x.Y)
		}
	case *syntax.CallExpr:
		r.noteList(x)
		if dot, ok := x.Fn.(*syntax.DotExpr); ok { // a call is always of a method, and never of a dict's entry
			dot.X = r.expr(dot.X)
			x.Fn = r.method(dot)
		} else {
			x.Fn = r.expr(x.Fn)
		}
		r.arguments(x.Args, true)
	case *syntax.DotExpr:
		x.X = r.receiver(x)
		return r.method(x)
	case *syntax.IndexExpr:
		x.X, x.Y = r.expr(x.X), r.key(x.Y)
	case *syntax.SliceExpr:
		x.X, x.Lo, x.Hi, x.Step = r.expr(x.X), r.expr(x.Lo), r.expr(x.Hi), r.expr(x.Step)
		return call(madeHelper, x.Lbrack, x)
	case *syntax.DictExpr:
		r.each(x.List)
		return call(madeHelper, x.Lbrace, x)
	case *syntax.DictEntry:
		x.Key, x.Value = r.key(x.Key), r.expr(x.Value)
	case *syntax.Comprehension:
		r.comprehension(x)
		if x.Curly { // a list's items have been paid for in steps
			return call(madeHelper, x.Lbrack, x)
		}
	case *syntax.CondExpr:
		x.Cond, x.True, x.False = r.expr(x.Cond), r.expr(x.True), r.expr(x.False)
	case *syntax.LambdaExpr:
		r.arguments(x.Params, false)
		x.Body = r.expr(x.Body)
	case *syntax.ListExpr:
		r.each(x.List)
	case *syntax.TupleExpr:
		r.each(x.List)
	case *syntax.ParenExpr:
		x.X = r.expr(x.X)
	case *syntax.UnaryExpr:
		x.X = r.expr(x.X)
	}
	return x
}

// receiver rewrites the x of x.name, where name is a field.
func (r *rewriter) receiver(dot *syntax.DotExpr) syntax.Expr {
	if r.dictFields {
		return call(fieldsHelper, dot.Dot, r.expr(dot.X))
	}
	return r.expr(dot.X)
}

// method meters x.name, if name can be a built-in method.
func (r *rewriter) method(dot *syntax.DotExpr) syntax.Expr {
	if slices.Contains(r.methods, dot.Name.Name) {
		return call(methodHelper, dot.Dot, dot)
	}
	return dot
}

func (r *rewriter) comprehension(x *syntax.Comprehension) {
	x.Body = r.expr(x.Body)
	for _, clause := range x.Clauses {
		switch c := clause.(type) {
		case *syntax.ForClause:
			c.Vars, c.X = r.target(c.Vars), r.expr(c.X)
		case *syntax.IfClause:
			c.Cond = r.expr(c.Cond)
		}
	}
}

// isCheap reports whether an operation takes constant time.
func (r *rewriter) isCheap(x *syntax.BinaryExpr) bool {
	switch x.Op {
	case syntax.AND, syntax.OR:
		return true
	case syntax.PLUS, syntax.MINUS, syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE:
		return r.isSmall(x.X) || r.isSmall(x.Y)
	default:
		return false
	}
}

// isSmall reports whether an expression is sure to be a number or None.
func (r *rewriter) isSmall(x syntax.Expr) bool {
	switch x := x.(type) {
	case *syntax.Literal:
		return x.Token == syntax.INT || x.Token == syntax.FLOAT
	case *syntax.CallExpr:
		return isName(x.Fn, "len") && !r.ownLen
	default:
		return isName(x, "None")
	}
}

// noteList records whether the script lists from the cache or live, for the block diagram.
func (r *rewriter) noteList(x *syntax.CallExpr) {
	if dot, ok := x.Fn.(*syntax.DotExpr); !ok || dot.Name.Name != "list" {
		return
	}
	r.lists, r.cachedLists = true, r.cachedLists || !slices.ContainsFunc(x.Args, func(arg syntax.Expr) bool {
		named, ok := arg.(*syntax.BinaryExpr)
		return ok && named.Op == syntax.EQ && isName(named.X, "live") && isName(named.Y, "True")
	})
}

func isName(x syntax.Expr, name string) bool {
	ident, ok := x.(*syntax.Ident)
	return ok && ident.Name == name
}
