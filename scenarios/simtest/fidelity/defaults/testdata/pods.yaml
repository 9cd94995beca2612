- note: A Pod with one of everything that has a default
  create:
    apiVersion: v1
    kind: Pod
    metadata: {name: full}
    spec:
      hostNetwork: true
      serviceAccountName: runner
      initContainers: [{name: init, image: "registry.example:5000/init"}]
      containers:
        - name: main
          image: db:17
          ports: [{containerPort: 5432}]
          env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]
          resources: {limits: {cpu: "0.0001", memory: 1024Mi}}
          readinessProbe: {httpGet: {port: 80}}
          livenessProbe: {grpc: {port: 81}, periodSeconds: 3}
          startupProbe: {exec: {command: ["true"]}}
          lifecycle: {preStop: {httpGet: {port: 80}}}
        - {name: latest, image: "db:latest"}
        - {name: pinned, image: "db@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
      volumes:
        - {name: bare}
        - {name: config, configMap: {name: c}}
        - {name: secret, secret: {secretName: s}}
        - {name: host, hostPath: {path: /data}}
        - {name: down, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}
        - {name: both, projected: {sources: [{serviceAccountToken: {path: token}}, {downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}]}}
        - {name: scratch, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
- note: A PriorityClass
  create: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000, preemptionPolicy: PreemptLowerPriority}
- note: A Pod of that class, with limits alone, that tolerates everything
  create: {apiVersion: v1, kind: Pod, metadata: {name: sure}, spec: {priorityClassName: high, tolerations: [{operator: Exists}], containers: [{name: c, image: "a:1", resources: {limits: {cpu: 1, memory: 1Gi}}}]}}
- note: A plain Pod
  create: {apiVersion: v1, kind: Pod, metadata: {name: plain}, spec: {containers: [{name: c, image: "a:1"}]}}
- {note: The same spec again without its defaults, update: {spec: {containers: [{name: c, image: "a:1"}]}}}
- {note: A new image, strategic: {spec: {containers: [{name: c, image: "a:2"}]}}}
- {note: A new variable, strategic: {spec: {containers: [{name: c, env: [{name: A, value: b}]}]}}}
- {note: New resources, strategic: {spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}]}}}
- {note: A node by update, patch: {spec: {nodeName: node-1}}}
- {note: A deadline, patch: {spec: {activeDeadlineSeconds: 60}}}
- {note: An annotation, patch: {metadata: {annotations: {a: b}}}}
- {note: A gate, patch: {spec: {schedulingGates: [{name: wait}]}}}
- note: A Pod with a gate and a toleration
  create: {apiVersion: v1, kind: Pod, metadata: {name: gated}, spec: {schedulingGates: [{name: wait}], tolerations: [{key: a, operator: Exists}], containers: [{name: c, image: "a:1"}]}}
- {note: Without the toleration, patch: {spec: {tolerations: null}}}
- {note: Without the gate and with a node selector, patch: {spec: {schedulingGates: null, nodeSelector: {disk: ssd}}}}
- note: No containers
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {}}
- note: Many faults
  create:
    apiVersion: v1
    kind: Pod
    metadata: {name: bad}
    spec:
      volumes: [{name: v}, {name: v}, {name: a.b}]
      containers:
        - {name: c, ports: [{name: a-name-that-is-too-long, containerPort: 0}], resources: {requests: {cpu: 2}, limits: {cpu: 1}}}
        - {name: c, image: a, volumeMounts: [{name: missing, mountPath: /a}, {name: v, mountPath: /a}]}
        - {name: d, image: a, env: [{name: A, value: b, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}
