- note: A finalizer with no domain
  create: {apiVersion: v1, kind: ConfigMap, metadata: {name: bad, finalizers: [cleanup]}}
- note: A finalizer with a domain and no slash
  create: {apiVersion: v1, kind: ServiceAccount, metadata: {name: bad, finalizers: [cleanup.example.com]}}
- note: A ConfigMap
  create: {apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}
- note: Such a finalizer in a patch
  patch: {metadata: {finalizers: [cleanup]}}
- note: Such a finalizer on a Lease
  create: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: held, finalizers: [cleanup]}, spec: {}}
- note: An update of it with no resourceVersion
  update: {metadata: {name: held, namespace: default}}
- note: Such a finalizer on a custom resource
  create: {apiVersion: example.com/v1, kind: Gauge, metadata: {name: held, finalizers: [cleanup]}, spec: {size: 1}}
- note: A generateName with a capital
  create: {apiVersion: v1, kind: ConfigMap, metadata: {generateName: Bad-}}
- note: A key in both data and binaryData
  create: {apiVersion: v1, kind: ConfigMap, metadata: {name: bad}, data: {a: b}, binaryData: {a: YQ==}}
- note: A schedule with six fields
  create: {apiVersion: batch/v1, kind: CronJob, metadata: {name: bad}, spec: {schedule: "0 0 0 * * *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
- note: A schedule with a time zone
  create: {apiVersion: batch/v1, kind: CronJob, metadata: {name: bad}, spec: {schedule: "CRON_TZ=UTC 0 0 * * *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
- note: An unknown concurrency policy
  create: {apiVersion: batch/v1, kind: CronJob, metadata: {name: bad}, spec: {schedule: "@daily", concurrencyPolicy: forbid, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
- note: A Job with a negative limit
  create: {apiVersion: batch/v1, kind: Job, metadata: {name: bad}, spec: {backoffLimit: -1, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
- note: A budget with both bounds
  create: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: bad}, spec: {minAvailable: 1, maxUnavailable: 1}}
- note: A budget above 100%
  create: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: bad}, spec: {minAvailable: 101%}}
- note: A budget whose count is text
  create: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: bad}, spec: {maxUnavailable: "1"}}
- note: A budget with a plain finalizer
  create: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: held, finalizers: [cleanup]}, spec: {maxUnavailable: 1}}
- note: An update of it with no resourceVersion
  update: {metadata: {name: held, namespace: default}}
- note: A Service with one port twice
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {ports: [{name: a, port: 80}, {name: b, port: 80}]}}
- note: A protocol in lower case
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {ports: [{port: 80, protocol: tcp}]}}
- note: A target port that is a number in text
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {ports: [{port: 80, targetPort: "8080"}]}}
- note: An unknown type of Service
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {type: Headless, ports: [{port: 80}]}}
- note: A selector with a space
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {selector: {app: a b}, ports: [{port: 80}]}}
- note: An ExternalName with no name
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {type: ExternalName}}
- note: A probe with no handler
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, readinessProbe: {periodSeconds: 1}}]}}
- note: A probe with two handlers
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, readinessProbe: {exec: {command: [a]}, tcpSocket: {port: 80}}}]}}
- note: A probe with no port
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, readinessProbe: {httpGet: {path: /}}}]}}
- note: A probe with no command
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, startupProbe: {exec: {}}}]}}
- note: A liveness probe that needs two successes
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, livenessProbe: {successThreshold: 2, tcpSocket: {port: 80}}}]}}
- note: A variable with no name
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, env: [{value: a}]}]}}
- note: A variable with an equals sign
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, env: [{name: A=B}]}]}}
- note: A variable with an empty source
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {}}]}]}}
- note: A variable from a Secret with no name or key
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {secretKeyRef: {}}}]}]}}
- note: Two ports with one name
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, ports: [{name: a, containerPort: 80}, {name: a, containerPort: 81}]}]}}
- note: An unknown pull policy
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, imagePullPolicy: always}]}}
- note: An unknown restart policy
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a}], restartPolicy: never}}
- note: A mount with no path
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a, volumeMounts: [{name: a}]}], volumes: [{name: a}]}}
- note: A volume with two sources
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}, secret: {secretName: a}}]}}
- note: Volumes that name nothing
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, secret: {}}, {name: b, configMap: {}}, {name: c, persistentVolumeClaim: {}}]}}
- note: A node selector with a space, and an account with a capital
  create: {apiVersion: v1, kind: Pod, metadata: {name: bad}, spec: {containers: [{name: a, image: a}], nodeSelector: {a: b c}, serviceAccountName: Runner}}
- note: An autoscaler with its minimum above its maximum
  create: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: bad}, spec: {minReplicas: 3, maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}
- note: An autoscaler whose target has no name
  create: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: bad}, spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment}}}
- note: A Role with no verbs
  create: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: bad}, rules: [{apiGroups: [""], resources: [pods]}]}
- note: A ClusterRole with no groups
  create: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: bad}, rules: [{resources: [pods], verbs: [get]}]}
- note: A Role with a URL
  create: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: bad}, rules: [{nonResourceURLs: [/metrics], verbs: [get]}]}
- note: A ClusterRoleBinding of a Role, to an account with no namespace
  create: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: bad}, roleRef: {kind: Role, name: a}, subjects: [{kind: ServiceAccount, name: a}]}
- note: An empty Ingress
  create: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: bad}, spec: {}}
- note: A path with no type
  create: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: bad}, spec: {rules: [{http: {paths: [{path: /, backend: {service: {name: a, port: {number: 80}}}}]}}]}}
- note: A host with a scheme, and a relative path
  create: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: bad}, spec: {rules: [{host: "https://a.example", http: {paths: [{path: a, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}}
- note: A backend with no port
  create: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: bad}, spec: {defaultBackend: {service: {name: a}}}}
- note: A StorageClass with no provisioner
  create: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: bad}}
- note: A StorageClass
  create: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: tuned}, provisioner: example.com/a, parameters: {a: b}}
- note: Other parameters
  patch: {parameters: {a: c}}
- note: Another provisioner and other policies
  patch: {provisioner: example.com/b, reclaimPolicy: Retain, volumeBindingMode: WaitForFirstConsumer}
- note: A claim with an unknown access mode
  create: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: bad}, spec: {accessModes: [RWO], resources: {requests: {storage: 1Gi}}}}
- note: A volume with no source
  create: {apiVersion: v1, kind: PersistentVolume, metadata: {name: bad}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}}
- note: A volume
  create: {apiVersion: v1, kind: PersistentVolume, metadata: {name: fixed}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: example.com, volumeHandle: a}}}
- note: Another source
  patch: {spec: {csi: {volumeHandle: b}}}
- note: An Event about an object of another namespace
  create: {apiVersion: v1, kind: Event, metadata: {name: bad}, involvedObject: {kind: Pod, name: a, namespace: other}}
- note: An Event of events.k8s.io with no action and an unknown type
  create: {apiVersion: events.k8s.io/v1, kind: Event, metadata: {name: bad}, eventTime: "2000-01-01T00:00:00.000000Z", reportingController: a, reportingInstance: a, reason: A, type: Info}
