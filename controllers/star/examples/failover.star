# Keeps a database's Pods, and fails over without losing a write. It is for a cluster
# that has synchronous commit, and whose replicas stay as they are.
#
# A pass may end anywhere, so each does only the phase that the status is in.

PATIENCE = 10

controller(database = True, reads = "live", watches = ["InstanceHealth"], resync = "30s", backoff = {"max": "5s"})

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    names = ["%s-%d" % (key.name, i) for i in range(cluster.spec.replicas)]
    err = keep_pods(ctx, cluster, names)
    if err:
        return err

    # The Lease comes before the positions. Read after them, it could have run out
    # since, and they would miss the old primary's last commits.
    lease, err = ctx.get("Lease", key.name + "-primary")
    if err:
        return err
    free = not lease.spec.holderIdentity or ctx.now() >= lease.spec.renewTime + 15
    health = {}
    for name in names:
        answer, err = ctx.postgres.health(name)
        if not err:
            health[name] = answer

    status = cluster.status
    primary = health.get(status.primary)
    standbys = [name for name in health if health[name].up and health[name].data == "Standby"]
    quorum = standbys and len(names) - len(standbys) <= cluster.spec.parameters.synchronous
    if primary and primary.up and primary.data == "Primary" and not (primary.fenced and primary.cutOff):
        return lead(ctx, cluster, health)
    if status.failover.phase == "":
        return enter(ctx, cluster, "Suspected")
    waited = ctx.now() - status.failover.since
    if status.failover.phase == "Suspected" and waited >= PATIENCE and quorum:
        return enter(ctx, cluster, "Electing")  # The primary's agent sees this, and gives up the Lease.
    if status.failover.phase == "Electing" and free and quorum:
        status.primary = max(standbys, key = lambda name: (health[name].timeline, health[name].flushed))
        return enter(ctx, cluster, "Promoting")
    if status.failover.phase == "Promoting" and status.primary in standbys and not primary.busy:
        return ctx.postgres.run(status.primary, "promote", wait = 1) or ctx.requeue(0)
    if status.failover.phase == "Promoting" and waited >= 30 and status.primary not in standbys:
        return enter(ctx, cluster, "Electing")
    return ctx.requeue(1)

def keep_pods(ctx, cluster, names):
    pods, err = ctx.list("Pod", owner = cluster)
    if err:
        return err
    have = [pod.metadata.name for pod in pods]
    for name in names:
        if name not in have:
            err = ctx.ignore(ctx.create(ctx.new("Pod", cluster, name)), "AlreadyExists") or err
    return err

def enter(ctx, cluster, phase):
    cluster.status.failover = {"phase": phase, "since": ctx.now()} if phase else None
    return ctx.updateStatus(cluster) or ctx.requeue(1)

def lead(ctx, cluster, health):
    """Points the Service and the other instances at a primary that is well."""
    primary = cluster.status.primary
    service, err = ctx.get("Service", cluster.metadata.name + "-rw")
    if not err and service.spec.target != primary:
        service.spec.target = primary
        err = ctx.update(service)
    if err:
        return err
    again = None
    for name, h in health.items():
        if name == primary or h.busy:
            continue
        elif h.data == "Primary":
            again = ctx.postgres.run(name, "demote", target = primary) or ctx.requeue(1)
        elif h.data == "Standby" and h.upstream != primary:
            again = ctx.postgres.run(name, "follow", target = primary) or ctx.requeue(1)
        elif h.trouble in ("Diverged", "WALGone"):
            again = ctx.postgres.run(name, "rewind" if h.trouble == "Diverged" else "clone") or ctx.requeue(1)
    return enter(ctx, cluster, "") if cluster.status.failover.phase else again
