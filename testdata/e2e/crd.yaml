apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: false
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [image]
              properties:
                image: {type: string}
                replicas: {type: integer, format: int32}
                # With no pattern, so that a test can send one that does not convert.
                timeout: {type: string, description: A Go duration.}
                address: {type: string, description: Only in v1.}
                args: {type: array, items: {type: string}}
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name, port]
                    properties:
                      name: {type: string}
                      port: {type: integer, format: int32}
            status:
              type: object
              properties:
                ready: {type: integer, format: int32}
                phase: {type: string, description: Only in v1.}
    - name: v2
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [image]
              properties:
                image: {type: string}
                replicas: {type: integer, format: int32}
                timeoutSeconds: {type: integer, format: int32}
                priority: {type: integer, format: int32, description: Only in v2.}
                args: {type: array, items: {type: string}}
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name, port]
                    properties:
                      name: {type: string}
                      port: {type: integer, format: int32}
                      protocol: {type: string, description: Only in v2.}
            status:
              type: object
              properties:
                readyReplicas: {type: integer, format: int32}
                revision: {type: string, description: Only in v2.}
    - name: v3
      served: true
      storage: false
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [image]
              properties:
                image: {type: string}
                instances: {type: integer, format: int32}
                timeoutSeconds: {type: integer, format: int32}
                address:
                  type: object
                  description: Only in v3.
                  required: [host, port]
                  properties:
                    host: {type: string}
                    port: {type: integer, format: int32}
                args: {type: array, items: {type: string}}
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name, port]
                    properties:
                      name: {type: string}
                      port: {type: integer, format: int32}
                      public: {type: boolean, description: Only in v3.}
            status:
              type: object
              properties:
                readyInstances: {type: integer, format: int32}
                zones: {type: array, items: {type: string}, description: Only in v3.}
