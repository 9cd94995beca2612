# Grows each disk by half once it is 80% full. The Pods are left to a controller alongside.

controller(makesPods = False, owns = ["PersistentVolumeClaim"], watches = ["DiskUsage"], resync = "30s")

def reconcile(ctx, key):
    cluster, err = ctx.get("PostgresCluster", key)
    if err:
        return ctx.ignore(err, "NotFound")
    claims, err = ctx.list("PersistentVolumeClaim", owner = cluster)
    if err:
        return err
    disks = ctx.sensors.disks(cluster).instances
    for claim in claims:
        disk = disks.get(claim.metadata.name.removeprefix("data-"))

        # A sample from before the last resize would have the disk grown twice for one shortage.
        if disk and disk.size >= claim.spec.size and disk.used >= 0.8 * disk.size:
            claim.spec.size = disk.size * 3 // 2
            err = ctx.patch(claim) or err
    return err
