- note: A Service
  create: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: &plain {selector: {app: a}, ports: [{port: 80}]}}
- {note: The same spec again without its address, update: {spec: *plain}}
- {note: Headless, patch: {spec: {clusterIP: None}}}
- {note: Sticky, patch: {spec: {sessionAffinity: ClientIP}}}
- {note: On every node, update: {spec: {<<: *plain, type: NodePort}}}
- {note: The same spec again without its node port, update: {spec: {<<: *plain, type: NodePort}}}
- {note: Behind a load balancer, patch: {spec: {type: LoadBalancer, externalTrafficPolicy: Local}}}
- {note: The same spec again, update: {spec: {<<: *plain, type: LoadBalancer, externalTrafficPolicy: Local}}}
- {note: Inside the cluster again, patch: {spec: {type: ClusterIP}}}
- {note: Only a name, patch: {spec: {type: ExternalName, externalName: db.example}}}
- note: A headless Service
  create: {apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None, selector: {app: a}}}
- {note: An update that leaves clusterIP out, update: {spec: {selector: {app: a}}}}
- note: A headless Service with no selector
  create: {apiVersion: v1, kind: Service, metadata: {name: manual}, spec: {clusterIP: None}}
- note: A headless Service on every node
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {<<: *plain, clusterIP: None, type: NodePort}}
- note: A Service that chooses its node port and its address
  create: {apiVersion: v1, kind: Service, metadata: {name: chosen}, spec: {type: NodePort, clusterIP: 10.0.0.5, ports: [{port: 80, targetPort: http, nodePort: 30005}]}}
- note: Another with that port
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30005}]}}
- note: Another with that address
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {<<: *plain, clusterIP: 10.0.0.5}}
- note: A node port out of range
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {type: NodePort, ports: [{port: 80, nodePort: 80}]}}
- note: A node port on a Service that has none
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {ports: [{port: 80, nodePort: 30006}]}}
- note: No ports
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {selector: {app: a}}}
- note: Two ports with no names
  create: {apiVersion: v1, kind: Service, metadata: {name: bad}, spec: {ports: [{port: 80}, {port: 81}]}}
- note: A name that begins with a digit
  create: {apiVersion: v1, kind: Service, metadata: {name: 1st}, spec: *plain}
