package apiserver

import "fmt"

// AddressBlock is a /12 of loopback addresses, named by its second byte. A reconciler that dials one stays on the machine.
type AddressBlock uint32

// The blocks. None includes 127.0.0.0/16, where a machine's own services listen.
const (
	NodeAddresses     AddressBlock = 16
	serviceAddresses  AddressBlock = 96
	BalancerAddresses AddressBlock = 128
	PodAddresses      AddressBlock = 240
)

// AddressPattern is a regular expression that matches an address of any block.
const AddressPattern = `\b127\.[1-9]\d+\.\d+\.\d+\b`

// For returns an address that depends on a name alone.
func (b AddressBlock) For(name ...string) string { return b.at(Hash(name...)) }

func (b AddressBlock) at(n uint32) string {
	return fmt.Sprintf("127.%d.%d.%d", uint32(b)+n>>16%16, n>>8%256, 1+n%254)
}
