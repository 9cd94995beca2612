- note: A number below its minimum
  create: {apiVersion: example.com/v1, kind: Gauge, metadata: {name: bad}, spec: {size: 0}}
- note: A value that is not in its enum
  create: {apiVersion: example.com/v1, kind: Gauge, metadata: {name: bad}, spec: {size: 1, mode: Slow}}
- note: Text that does not match its pattern
  create: {apiVersion: example.com/v1, kind: Gauge, metadata: {name: bad}, spec: {size: 1, unit: Bar}}
- note: A required field is missing
  create: {apiVersion: example.com/v1, kind: Gauge, metadata: {name: bad}, spec: {}}
- note: A value of another type
  create: {apiVersion: example.com/v1, kind: Gauge, metadata: {name: bad}, spec: {size: big}}
- note: Two items with one key
  create: {apiVersion: example.com/v1, kind: Gauge, metadata: {name: bad}, spec: {size: 1, marks: [{name: a}, {name: a}]}}
- note: A set with one value twice
  create: {apiVersion: example.com/v1, kind: Gauge, metadata: {name: bad}, spec: {size: 1, tags: [a, a]}}
- note: A rule over two fields is broken
  create: {apiVersion: example.com/v1, kind: Gauge, metadata: {name: bad}, spec: {size: 5, limit: 4}}
- note: A rule on the name is broken
  create: {apiVersion: example.com/v1, kind: Gauge, metadata: {name: forbidden}, spec: {size: 1}}
- note: A valid object, which gets its default
  create: {apiVersion: example.com/v1, kind: Gauge, metadata: {name: one}, spec: {size: 2, limit: 4, unit: bar}}
- note: A transition rule is broken
  patch: {spec: {unit: psi}}
- note: An apply breaks a rule
  apply: {spec: {marks: [{name: toolongforit}]}}
- note: A valid change
  patch: {spec: {size: 3}}
- note: A status below its minimum
  status: {reading: -1}
- note: A valid status
  status: {reading: 2}
- note: A status that breaks a transition rule
  status: {reading: 1}
- note: A status that breaks a rule over the spec
  status: {reading: 9}
- note: A spec that breaks a rule over the status
  patch: {spec: {size: 1}}
