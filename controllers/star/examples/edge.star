# Edge-triggered: it applies each change in replicas, and never looks. One lost event, and
# it is wrong for ever.

def on_cluster(ctx, event):
    change = event.new.spec.replicas - (event.old.spec.replicas if event.old else 0)
    for _ in range(change):
        err = ctx.create(ctx.new("Pod", event.new))
        if err:
            return err
    if change < 0:
        pods, err = ctx.list("Pod", owner = event.new, live = True)
        for pod in [pod for pod in pods or [] if not pod.terminating][change:]:
            err = ctx.delete(pod) or err
        return err

controller(handlers = {"PostgresCluster": on_cluster})
