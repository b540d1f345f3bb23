# The machines of the cluster `prod`.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  name: web-0
  namespace: prod
spec:
  clusterName: prod
  nodeDrainTimeout: 300s
  bootstrap:
    dataSecretName: web-0
  infrastructureRef:
    apiVersion: infrastructure.example.com/v1beta1
    kind: MetalMachine
    name: web-0
    namespace: prod
---
apiVersion: v1
kind: ConfigMap
metadata: {name: notes, namespace: prod} # not a Machine
data:
  drain: "on"
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: web-1
  namespace: prod
spec:
  clusterName: prod
  minReadySeconds: 30
  bootstrap:
    dataSecretName: web-1
  infrastructureRef:
    apiGroup: infrastructure.example.com
    kind: MetalMachine
    name: web-1
