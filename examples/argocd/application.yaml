apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: demo
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
  source:
    # The chart in ../helm/chart, as its maintainer would publish it.
    repoURL: https://charts.example.com
    chart: shop
    targetRevision: 1.0.0
    plugin:
      name: inlay
      parameters:
      - name: helm-values
        string: |
          port: 9090
      - name: params
        map:
          stage: staging
      - name: patches
        string: |
          - target: {kind: ConfigMap, name: demo-config}
            into: data.[shop.yaml]
            template: true
            patch: |
              server:
                timeout: 30s
              banner: Welcome to {{ .stage }}
