apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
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
              properties:
                size: {type: integer, default: 3}
                note: {type: string}
                limits: {type: object, default: {}, properties: {most: {type: integer, default: 9}}}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                byName: {type: object, additionalProperties: {type: object, properties: {weight: {type: integer, default: 1}}}}
                tags: {type: array, items: {type: string}}
                parts:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string}, count: {type: integer, default: 1}}}
            status:
              type: object
              default: {phase: New}
              properties:
                phase: {type: string}
                ready: {type: integer}
