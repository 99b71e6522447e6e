apiVersion: inlay.fn/v1
kind: Inlay
metadata:
  name: prod
options: {strict: true}
patches:
- target: {kind: ConfigMap, name: prometheus}
  set:
    data.[prometheus.yml].global.scrape_interval: 30s
