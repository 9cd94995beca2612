- note: A Deployment
  create:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: &plain
      selector: &selector {matchLabels: {app: a}}
      template: &template {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: "a:1"}]}}
- {note: The same spec again without its defaults, update: {spec: *plain}}
- {note: An empty status, status: {}}
- {note: A label, patch: {metadata: {labels: {a: b}}}}
- {note: An annotation raises its generation, patch: {metadata: {annotations: {a: b}}}}
- {note: Another selector, patch: &other {spec: {selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}}}}}
- {note: A template that the selector misses, patch: {spec: {template: {metadata: {labels: {app: b}}}}}}
- {note: Fewer than no replicas, patch: {spec: {replicas: -1}}}
- {note: Pods that do not restart, patch: {spec: {template: {spec: {restartPolicy: Never}}}}}
- {note: No room to roll, patch: {spec: {strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0}}}}}
- {note: A surge that is no number, patch: {spec: {strategy: {rollingUpdate: {maxSurge: many}}}}}
- {note: Recreate with the rolling defaults left behind, patch: {spec: {strategy: {type: Recreate}}}}
- {note: Recreate, patch: {spec: {strategy: {type: Recreate, rollingUpdate: null}}}}
- {note: An apply of a field that an update set, apply: {spec: {replicas: 3}}}
- note: An apply of a second container
  apply: &sidecar {spec: {template: {spec: {containers: [{name: side, image: "b:1"}]}}}}
- {note: The same apply again, apply: *sidecar}
- {note: An apply without it, apply: {spec: {minReadySeconds: 5}}}
- note: A Deployment with no selector
  create: {apiVersion: apps/v1, kind: Deployment, metadata: {name: bad}, spec: {template: *template}}
- note: A ReplicaSet
  create: {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web}, spec: *plain}
- {note: Another selector, patch: *other}
- note: A DaemonSet
  create: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: *plain}
- {note: The same spec again without its defaults, update: {spec: *plain}}
- {note: Without its annotation, patch: {metadata: {annotations: null}}}
- {note: A new image, strategic: &image {spec: {template: {spec: {containers: [{name: c, image: "a:2"}]}}}}}
- {note: Another selector, patch: *other}
- note: A StatefulSet
  create:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec: &stateful
      serviceName: db
      selector: *selector
      template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: "a:1", volumeMounts: [{name: data, mountPath: /data}]}]}}
      volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
- {note: The same spec again without its defaults, update: {spec: *stateful}}
- {note: A status of zeros, status: {replicas: 0}}
- {note: More replicas, patch: {spec: {replicas: 3}}}
- {note: A new image, strategic: *image}
- {note: A larger claim, patch: {spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}}
- {note: Another service, patch: {spec: {serviceName: other}}}
- {note: Another order, patch: {spec: {podManagementPolicy: Parallel}}}
- {note: Another selector, patch: *other}
- {note: A shorter history, patch: {spec: {revisionHistoryLimit: 2}}}
- {note: OnDelete with the partition left behind, patch: {spec: {updateStrategy: {type: OnDelete}}}}
- {note: A strategy that names its type, patch: {spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: null}}}}
- note: A StatefulSet with a dot in its name
  create: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a.b}, spec: *plain}
- note: A StatefulSet that mounts what it lacks
  create:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: bad}
    spec: {selector: *selector, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: "a:1", volumeMounts: [{name: data, mountPath: /data}]}]}}}
- note: A StatefulSet whose claims ask for nothing
  create: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: bad}, spec: {selector: *selector, template: *template, volumeClaimTemplates: [{metadata: {name: data}}]}}
