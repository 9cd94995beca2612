package api

// RegionsPart is a replica of each database in a second region.
const RegionsPart Part = "regions"

// RemoteInstance returns the name of a cluster's instance in the remote region. It answers the calls of a [Database]
// as any instance does, but it has no Pod that this region's controllers can see.
func RemoteInstance(cluster string) string { return cluster + "-remote" }
