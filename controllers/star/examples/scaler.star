# Sets the replicas by the CPU, and scales down only to the most that it has wanted of late.

TARGET, WINDOW, MOST = 0.5, 300, 60

controller(poll = "15s", autoscales = {"target": "50%", "maxReplicas": MOST})

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key, live = True)
    if err:
        return ctx.ignore(err, "NotFound")
    usage, err = ctx.sensors.cpu(cluster)
    if err or not usage.millicores:
        return err
    want = cluster.spec.replicas
    if abs(usage.utilization / TARGET - 1) > 0.1:
        want = min(max(math.ceil(len(usage.millicores) * usage.utilization / TARGET), 1), MOST)

    # After a crash, the count that it finds stands for the wishes that it has forgotten.
    past = ctx.memory.get(key, [(ctx.now(), cluster.spec.replicas)])
    ctx.memory[key] = [(at, n) for at, n in past if at > ctx.now() - WINDOW] + [(ctx.now(), want)]
    want = max([n for _, n in ctx.memory[key]])
    if want != cluster.spec.replicas:
        cluster.spec.replicas = want
        return ctx.patch(cluster)
