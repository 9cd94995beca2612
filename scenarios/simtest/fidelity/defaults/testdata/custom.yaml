- note: A custom resource gets its defaults, and loses what its definition lacks
  create:
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: one}
    stray: 1
    spec: {stray: 1, note: null, extra: {kept: 1}, byName: {a: {stray: 1}}, tags: [a], parts: [{name: a}]}
    status: {phase: Done}
- {note: A status, status: {ready: 1, stray: 1}}
- {note: Only an unknown field, patch: {spec: {stray: 2}}}
- {note: Without a field that has a default, patch: {spec: {size: null}}}
- {note: A status through the main resource, patch: {status: {ready: 2}}}
- {note: A strategic patch, strategic: {spec: {size: 4}}}
- {note: An apply adds to a list that has keys, apply: &part {spec: {parts: [{name: b}]}}}
- {note: The same apply again, apply: *part}
- {note: An apply to a list that has none, apply: {spec: {tags: [b]}}}
- {note: An apply without the item, apply: {spec: {note: hello}}}
- {note: An apply of a finalizer, apply: {metadata: {finalizers: [example.com/a]}}}
