// Package podnet is the network between a trial's processes: the managers, the programs in Pods, and the test.
//
// A connection is a pair of buffers in memory. What is written passes through the gate, takes half a latency, and is
// held for as long as a partition or a dead node is in its way, as TCP would retransmit it.
//
//	network.go    the processes, and dialing
//	names.go      Services, DNS names and addresses, from the stored objects
//	conn.go       one end of a connection; listener.go accepts them
//
// This package is not a stable API.
package podnet
