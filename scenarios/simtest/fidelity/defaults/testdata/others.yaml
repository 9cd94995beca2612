- note: A Secret in plain text
  create: {apiVersion: v1, kind: Secret, metadata: {name: login}, data: {user: YQ==, password: YQ==}, stringData: {password: b}}
- {note: The same text again, patch: {stringData: {password: b}}}
- {note: Another type, patch: {type: example.com/other}}
- {note: Immutable, patch: {immutable: true}}
- {note: New text, patch: {stringData: {password: c}}}
- {note: A label, patch: {metadata: {labels: {a: b}}}}
- note: A certificate with no key
  create: {apiVersion: v1, kind: Secret, metadata: {name: bad}, type: kubernetes.io/tls, stringData: {tls.crt: a}}
- note: An immutable ConfigMap
  create: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, immutable: true, data: {a: b}}
- {note: New data, patch: {data: {a: c}}}
- {note: Mutable again, patch: {immutable: false}}
- note: A key with a slash
  create: {apiVersion: v1, kind: ConfigMap, metadata: {name: bad}, data: {a/b: c}}
- note: A Namespace
  create: {apiVersion: v1, kind: Namespace, metadata: {name: team}}
- {note: Without its label and its finalizer, patch: {metadata: {labels: null}, spec: {finalizers: null}}}
- note: A Namespace with a dot
  create: {apiVersion: v1, kind: Namespace, metadata: {name: a.b}}
- note: A PodDisruptionBudget
  create: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db}, spec: {minAvailable: 1, selector: {matchLabels: {app: a}}}}
- {note: A higher budget, patch: {spec: {minAvailable: 2}}}
- note: A RoleBinding
  create:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: "team:readers"}
    roleRef: {kind: Role, name: reader}
    subjects: [{kind: User, name: a}, {kind: ServiceAccount, name: b}]
- {note: Another role, patch: {roleRef: {name: writer}}}
- note: A NetworkPolicy
  create: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: db}, spec: {podSelector: {}, ingress: [{ports: [{port: 80}]}], egress: [{ports: [{port: 53}]}]}}
- note: An Ingress
  create: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}
- note: A HorizontalPodAutoscaler
  create: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
- note: A Lease
  create: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}, spec: {holderIdentity: a}}
- note: A ServiceAccount
  create: {apiVersion: v1, kind: ServiceAccount, metadata: {name: runner}}
- note: An EndpointSlice
  create: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: web}, addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}]}
- note: A webhook configuration
  create: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: none}}
