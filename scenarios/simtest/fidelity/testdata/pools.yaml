apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [replicas]
              x-kubernetes-validations: [{rule: '!has(self.spares) || self.replicas + self.spares <= 1000'}]
              properties:
                replicas: {type: integer, minimum: 0}
                spares: {type: integer, minimum: 0}
            status:
              type: object
              properties:
                replicas: {type: integer}
