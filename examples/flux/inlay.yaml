apiVersion: inlay.fn/v1
kind: Inlay
metadata:
  name: prod
patches:
- target: {kind: ConfigMap, name: shop}
  set:
    data.[shop.yaml].server.timeout: 30s
