apiVersion: v1
kind: ConfigMap
metadata:
  name: monitor
data:
  prometheus.yml: |
    scrape_configs:
    - job_name: apiserver
      scheme: https
    - job_name: node
      scrape_interval: 60s
      metrics_path: /metrics
      honor_labels: true
      static_configs:
      - targets: ["node:9100"]
