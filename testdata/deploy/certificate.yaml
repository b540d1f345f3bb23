# For cert-manager. A long-lived CA signs the serving certificate, so that a renewal leaves the
# CRD's CA bundle valid while the new files make their way to the pods.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: self-signed
  namespace: widgets
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: webhook-ca
  namespace: widgets
spec:
  isCA: true
  commonName: widget-webhook-ca
  duration: 87600h
  secretName: webhook-ca
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: webhook-ca
  namespace: widgets
spec:
  ca: {secretName: webhook-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: webhook
  namespace: widgets
spec:
  dnsNames: [webhook.widgets.svc]
  secretName: webhook-tls
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {kind: Issuer, name: webhook-ca}
