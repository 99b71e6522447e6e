apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: shop
  namespace: shop
spec:
  interval: 10m
  chart:
    spec:
      chart: ./chart
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  values:
    port: 9000
  postRenderers:
  - kustomize:
      patches:
      - target:
          version: v1
          kind: ConfigMap
          name: shop
          namespace: shop
        patch: |
          # Written by inlay export.
          - op: copy
            from: /data
            path: "/ConfigMap shop has changed, run inlay export again: data"
          - op: test
            path: "/ConfigMap shop has changed, run inlay export again: data/shop.yaml"
            value: "\
              database: \x24{DATABASE_URL}\n\
              server:\n\
              \  port: 9000\n\
              \  timeout: 5s"
          - op: remove
            path: "/ConfigMap shop has changed, run inlay export again: data"
          - op: replace
            value: "\
              database: \x24{DATABASE_URL}\n\
              server:\n\
              \  port: 9000\n\
              \  timeout: 30s"
            path: /data/shop.yaml
      - patch: |
          # Written by inlay export. It stops the build if the resource is missing.
          apiVersion: v1
          kind: ConfigMap
          metadata:
            name: shop
            namespace: shop
