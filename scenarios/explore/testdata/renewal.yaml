# renewal.yaml
duration: 1m
kinds: [Certificate, Order]
objects:
  - kind: Certificate
    name: web
    spec: {revision: 1, dnsNames: [example.com]}
controllers: [issuer.star]
timeline:
  - {at: 10s, patchCustom: {kind: Certificate, name: web, spec: {revision: 2}}}
invariants:
  one-order:
    source: |
      def check(world):
          for cert in world.list("Certificate"):
              revisions = [o.spec.revision for o in world.list("Order", owner = cert)]
              if len(set(revisions)) < len(revisions):
                  return "%s has two Orders for one revision" % cert.metadata.name
