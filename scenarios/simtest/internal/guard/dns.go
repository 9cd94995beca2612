package guard

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strings"
	"sync"

	"golang.org/x/net/dns/dnsmessage"
)

// wrapResolver sends a trial's DNS queries to a server in memory. That needs Go's own resolver, since the system's
// has no hook.
func wrapResolver() {
	r := net.DefaultResolver
	dial := r.Dial
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	r.PreferGo = true
	r.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		g := current()
		if g == nil {
			return dial(ctx, network, address)
		}
		client, server := net.Pipe()
		go g.answerQuery(server)
		return client, nil
	}
}

// PrepareResolver must be called outside a trial. Package net makes some channels at its first lookup. If that were
// in a trial, they would belong to its bubble, and the next lookup anywhere else would end the process.
var PrepareResolver = sync.OnceFunc(func() {
	offline := &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) { return nil, errors.ErrUnsupported }}
	_, _ = offline.LookupHost(context.Background(), "localhost") // only its side effects matter
})

// answerQuery says that a name does not exist. On a stream, each message follows its length.
func (g *Guard) answerQuery(conn net.Conn) {
	defer func() { _ = conn.Close() }() // a pipe always closes
	var length uint16
	if binary.Read(conn, binary.BigEndian, &length) != nil {
		return
	}
	var m dnsmessage.Message
	query, err := io.ReadAll(io.LimitReader(conn, int64(length)))
	if err != nil || m.Unpack(query) != nil || len(m.Questions) == 0 {
		return
	}
	g.lookedUp.CompareAndSwap(nil, new(strings.TrimSuffix(m.Questions[0].Name.String(), ".")))
	m.Response, m.Authoritative, m.RCode, m.Additionals = true, true, dnsmessage.RCodeNameError, nil
	answer, err := m.Pack()
	if err == nil {
		_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(answer))), answer...)) // the resolver may have given up
	}
}

// LookedUp returns the first name that the trial looked up in DNS, or "".
func (g *Guard) LookedUp() string {
	if name := g.lookedUp.Load(); name != nil {
		return *name
	}
	return ""
}
