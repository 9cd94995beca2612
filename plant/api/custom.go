package api

import "github.com/loopsim/loopsim/sim/kube"

// CustomPart is the kinds that a scenario declares, and their objects.
const CustomPart Part = "custom"

// Custom is an object of a kind that a scenario declares.
type Custom = kube.Resource[kube.Document, kube.Document]

// CustomType returns the typed form of a kind that a scenario declares.
func CustomType(kind *kube.Kind) kube.Type[kube.Document, kube.Document] {
	return kube.Type[kube.Document, kube.Document]{Kind: kind}
}
