apiVersion: inlay.fn/v1
kind: Inlay
metadata:
  name: prod
patches:
- target: {kind: ConfigMap, name: prometheus}
  into: data.[prometheus.yml]
  mergeKeys: {scrape_configs: job_name}
  patch: |
    global:
      scrape_interval: 30s
    scrape_configs:
    - job_name: node
      sample_limit: 5000
- target: {kind: Secret, name: alertmanager}
  into: data.[alertmanager.yaml]
  mergeKeys: {receivers: name}
  patch: |
    route:
      receiver: on-call
    receivers:
    - name: on-call
      $patch: add
      webhook_configs:
      - url: http://pager.example/alerts
