apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gauges.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gauge, plural: gauges}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.reading}
      selectableFields: [{jsonPath: .spec.mode}, {jsonPath: .spec.size}]
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - rule: self.metadata.name != 'forbidden'
            - {rule: '!has(self.status) || !has(self.status.reading) || self.status.reading <= self.spec.size', fieldPath: .status.reading}
          properties:
            spec:
              type: object
              required: [size]
              x-kubernetes-validations: [{rule: '!has(self.limit) || self.size <= self.limit', message: size is above limit}]
              properties:
                size: {type: integer, minimum: 1}
                limit: {type: integer}
                mode: {type: string, enum: [Fast, Exact], default: Fast}
                unit: {type: string, maxLength: 10, pattern: '^[a-z]+$', x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]}
                tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                marks:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string, maxLength: 8}}}
            status:
              type: object
              properties:
                reading: {type: integer, minimum: 0, x-kubernetes-validations: [{rule: self >= oldSelf}]}
