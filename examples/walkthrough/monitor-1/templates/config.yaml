apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-monitor
data:
  prometheus.yml: |
    global:
      scrape_interval: 1m  # for every job
    scrape_configs:
      - job_name: apiserver
        scheme: https
      - job_name: node
        sample_limit: 1000
