- note: A default class that expands
  create: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: elastic, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}, provisioner: example.com/disk, allowVolumeExpansion: true}
- note: A class that does not
  create: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: rigid}, provisioner: example.com/disk}
- note: A claim that names no class
  create: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: &plain {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}}
- {note: Growing before it is bound (probe 53), patch: &grow {spec: {resources: {requests: {storage: 20Gi}}}}}
- {note: Another class (probe 53), patch: {spec: {storageClassName: rigid}}}
- {note: It gets a volume, patch: {spec: {volumeName: disk}}}
- {note: It is bound, status: &bound {phase: Bound, capacity: {storage: 10Gi}}}
- {note: The first spec again without its volume, update: {spec: *plain}}
- {note: Shrinking (probe 48), patch: {spec: {resources: {requests: {storage: 5Gi}}}}}
- {note: Growing (probe 49), patch: *grow}
- {note: Growing by less (probe 50), patch: {spec: {resources: {requests: {storage: 15Gi}}}}}
- {note: Back to its capacity (probe 51), patch: {spec: {resources: {requests: {storage: 10Gi}}}}}
- {note: Other access modes, patch: {spec: {accessModes: [ReadWriteMany]}}}
- note: A claim of the other class, from a snapshot
  create:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: fixed}
    spec: {<<: *plain, storageClassName: rigid, dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}}
- {note: Growing before it is bound, patch: *grow}
- {note: It is bound, status: *bound}
- {note: Growing (probe 52), patch: *grow}
- note: A claim for nothing
  create: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: bad}, spec: {}}
- note: A volume
  create: {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: example.com, volumeHandle: a}}}
