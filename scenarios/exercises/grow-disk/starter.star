controller(database = True, resync = "1m", owns = ["PersistentVolumeClaim"], watches = ["DiskUsage"])

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err or cluster.terminating:
        return ctx.ignore(err, "NotFound")
    disks = ctx.sensors.disks(cluster)
    for name, disk in disks.instances.items():
        claim, err = ctx.get("PersistentVolumeClaim", "data-" + name)
        if err:
            return err
        size = wanted(ctx, disk, disks.taken)

        # If the disk is smaller than its claim, a resize is still in progress.
        if size > disk.size and disk.size >= claim.spec.size:
            claim.spec.size = size
            err = ctx.patch(claim)
            if err:
                return err

def wanted(ctx, disk, taken):
    """Returns the desired size in bytes of a disk that was measured at the time taken."""
    if disk.used < 0.8 * disk.size:
        return disk.size
    return disk.size * 3 // 2
