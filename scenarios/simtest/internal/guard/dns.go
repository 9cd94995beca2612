package guard

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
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

// answerQuery gives the addresses that the trial's network has for a name, or says that it does not exist. On a stream, each message follows its length.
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
	q := m.Questions[0]
	name := strings.TrimSuffix(q.Name.String(), ".")
	g.usedDNS.Store(true)
	var addresses []netip.Addr
	if g.network != nil {
		addresses = g.network.Lookup(name)
	} else {
		g.lookedUp.CompareAndSwap(nil, &name)
	}
	m.Response, m.Authoritative, m.Additionals = true, true, nil
	if addresses == nil {
		m.RCode = dnsmessage.RCodeNameError
	}
	for _, address := range addresses {
		if q.Type == dnsmessage.TypeA && address.Is4() {
			m.Answers = append(m.Answers, dnsmessage.Resource{Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}, Body: &dnsmessage.AResource{A: address.As4()}})
		}
	}
	answer, err := m.Pack()
	if err == nil {
		_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(answer))), answer...)) // the resolver may have given up
	}
}

// UsedDNS reports whether the trial has looked a name up.
func (g *Guard) UsedDNS() bool { return g.usedDNS.Load() }

// LookedUp returns the first name that a trial with no network looked up, or "".
func (g *Guard) LookedUp() string {
	if name := g.lookedUp.Load(); name != nil {
		return *name
	}
	return ""
}
