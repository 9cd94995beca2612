// Package postgres is a small Postgres operator, as the worked example of testing one with simtest. It is for
// reading and copying, and is not a stable API.
//
// [Operator] runs three instances in a StatefulSet, and says in the status which is the primary. [Agent] runs in each
// Pod, makes Postgres what the status says, and reports to the operator over HTTP.
//
// With fencing, a failover has two steps. First the operator names no primary, and each agent stops taking WAL and
// writes. Then it picks the best of two such instances, since any two include one that has each synchronous commit.
// A primary that cannot read the status stops itself, and the operator waits for that.
package postgres
