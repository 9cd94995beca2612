# Each commit is on the primary and on k standbys. If at most k instances are missing,
# the responding standby with the most WAL has every commit.

controller(database = True, reads = "live", resync = "30s", watches = ["InstanceHealth"])

def successor(cluster, standbys):
    """Returns the name of the standby to promote, or None to wait.

    standbys maps the name of each running standby that responded to its health.
    """
    if cluster.spec.replicas - len(standbys) > cluster.spec.parameters.synchronous:
        return None
    return max(standbys, key = lambda name: (standbys[name].timeline, standbys[name].flushed))

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")

    # Read the Lease first. The standbys' WAL positions are final only after it expires.
    asked = ctx.now()
    lease, err = ctx.get("Lease", key.name + "-primary")
    if err:
        return err
    fenced = not lease.spec.holderIdentity or asked >= lease.spec.renewTime + 15

    health = {}
    for i in range(cluster.spec.replicas):
        name = "%s-%d" % (key.name, i)
        answer, err = ctx.postgres.health(name)
        if answer:
            health[name] = answer
        else:
            restore(ctx, cluster, name)

    primary, phase = health.get(cluster.status.primary), cluster.status.failover.phase
    if primary and primary.data == "Primary" and primary.up and not (primary.fenced and primary.cutOff):
        return enter(ctx, cluster, "") if phase else lead(ctx, cluster, health)
    if phase == "Promoting" and primary and primary.data == "Standby" and primary.up:
        err = None if primary.busy else ctx.postgres.run(cluster.status.primary, "promote")
        return err or ctx.requeue("1s")
    return elect(ctx, cluster, health, fenced) or ctx.requeue("2s")

def restore(ctx, cluster, name):
    """Replaces an instance's Pod if it is gone. Errors must not delay a failover."""
    _, err = ctx.get("Pod", name)
    if err and err.reason == "NotFound":
        ctx.create(ctx.new("Pod", cluster, name))

def elect(ctx, cluster, health, fenced):
    """Chooses a new primary, after the old one can no longer accept writes."""
    failover = cluster.status.failover
    if failover.phase == "":
        return enter(ctx, cluster, "Suspected")
    if failover.phase != "Electing" and ctx.now() < failover.since + 10:
        return None
    chosen = successor(cluster, {name: h for name, h in health.items() if h.data == "Standby" and h.up and not h.busy})
    if not chosen:
        return enter(ctx, cluster, "Suspected")
    if failover.phase != "Electing":
        # When the old primary sees this phase, it stops writes and releases its Lease.
        return enter(ctx, cluster, "Electing")
    if not fenced:
        return None
    cluster.status.primary = chosen
    return enter(ctx, cluster, "Promoting")

def enter(ctx, cluster, phase):
    if cluster.status.failover.phase == phase:
        return None
    cluster.status.failover = {"phase": phase, "since": ctx.now() if phase else 0}
    return ctx.updateStatus(cluster)

def lead(ctx, cluster, health):
    """Points the Service and the other instances at a healthy primary."""
    primary = cluster.status.primary
    service, err = ctx.get("Service", cluster.metadata.name + "-rw")
    if service and service.spec.target != primary:
        service.spec.target = primary
        err = ctx.patch(service)
    for name, h in health.items():
        if name == primary or h.busy:
            continue
        if h.data == "Primary":
            err = ctx.postgres.run(name, "demote", target = primary) or err
        elif h.upstream != primary:
            err = ctx.postgres.run(name, "follow", target = primary) or err
        elif h.trouble in ("Diverged", "WALGone"):
            err = ctx.postgres.run(name, "rewind") and ctx.postgres.run(name, "clone") or err
    return err
