apiVersion: inlay.fn/v1
kind: Inlay
metadata:
  name: prod
  annotations:
    config.kubernetes.io/function: |
      container: {image: "localhost/inlay:dev"}
patches:
- target: {kind: ConfigMap, name: prometheus}
  set: |
    data.[prometheus.yml].global.scrape_interval: 30s
