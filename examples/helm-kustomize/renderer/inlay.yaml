apiVersion: inlay.fn/v1
kind: Inlay
metadata:
  name: prod
  annotations:
    config.kubernetes.io/function: |
      exec: {path: inlay}
options: {strict: true}
patches:
- target: {kind: ConfigMap, name: .*-config}
  set:
    data.[shop.yaml].server.timeout: 30s
