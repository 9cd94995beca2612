package plant

import "github.com/loopsim/loopsim/plant/api"

// Cloud returns a client of the cloud.
func (s *Senses) Cloud(options api.CloudOptions) api.Cloud { return s.plant.Cloud.Client(options) }
