# This is a controller in Starlark, a small dialect of Python. To compare it with the
# built-in controllers, run:
#
#   loopsim run missed-event --with THIS_FILE
#   loopsim step double-create --with THIS_FILE
#
# `loopsim explain ctx` lists the functions that a script can call, and
# `loopsim explain controller` lists the options for the next line. reconcile is
# called for each cluster at startup, and whenever the cluster or one of its Pods changes.
controller(resync = "off")

def reconcile(ctx, key):
    # Observe. A read returns a result and an error, and one of them is None. Reads use
    # the cache, which can be stale. Pass live = True to call the API server.
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    pods, err = ctx.list("Pod", owner = cluster)
    if err:
        return err  # The reconcile is retried with backoff.
    pods = [pod for pod in pods if not pod.terminating]

    # Compare. Log lines appear in the stepper, and in `loopsim run --trace`.
    want = cluster.spec.replicas
    if len(pods) != want:
        ctx.log("has", len(pods), "and wants", want)

    # Act. Each write takes time, and the cluster can change meanwhile. The controller
    # can also crash between any two writes.
    for _ in range(want - len(pods)):
        err = ctx.create(ctx.new("Pod", cluster))
        if err:
            return err
    for pod in pods[want:]:
        err = ctx.ignore(ctx.delete(pod), "NotFound")
        if err:
            return err

    # Returning None waits for the next event. To reconcile again even if that event is
    # lost, return ctx.requeue("30s"), or turn on resync.
    return None
