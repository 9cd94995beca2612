# A controller that removes its finalizer before it deletes the bucket, and one that does so after.
duration: 1m
kinds:
  - name: Claim
  - {name: Bucket, signals: {gigabytes: spec.size.gb}}
objects:
  - apiVersion: example.com/v1
    kind: Claim
    metadata: {name: logs, finalizers: [example.com/bucket]}
  - {kind: Bucket, name: logs, spec: {size: {gb: 40}, tier: "3"}}
controllers:
  - name: early
    source: |
      controller(reconciles = "Claim")
      def reconcile(ctx, key):
          claim, err = ctx.get("Claim", key)
          if err or not claim.terminating:
              return ctx.ignore(err, "NotFound")
          claim.metadata.finalizers = []
          err = ctx.update(claim)
          if err:
              return err
          return ctx.ignore(ctx.delete(ctx.new("Bucket", name = key.name)), "NotFound")
  - name: late
    resync: 1m
    source: |
      controller(reconciles = "Claim")
      def reconcile(ctx, key):
          claim, err = ctx.get("Claim", key)
          if err or not claim.terminating:
              return ctx.ignore(err, "NotFound")
          err = ctx.ignore(ctx.delete(ctx.new("Bucket", name = key.name)), "NotFound")
          if err:
              return err
          claim.metadata.finalizers = []
          return ctx.update(claim)
timeline:
  - {at: 10s, deleteCustom: {kind: Claim, name: logs}}
invariants:
  - name: no-leaked-bucket
    when: end
    source: |
      def check(world):
          for bucket in world.list("Bucket"):
              if bucket.spec.tier == "3" and not world.get("Claim", bucket.metadata.name):
                  return "the Bucket %s has no Claim" % bucket.metadata.name
