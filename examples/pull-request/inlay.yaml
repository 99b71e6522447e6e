apiVersion: inlay.fn/v1
kind: Inlay
metadata:
  name: prod
patches:
- name: scrape the nodes more often
  target: {kind: ConfigMap, name: monitor}
  set:
    data.[prometheus.yml].scrape_configs.[job_name=node].scrape_interval: 15s
