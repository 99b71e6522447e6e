# The resources that the manual's examples patch.
apiVersion: v1
kind: Secret
metadata: {name: app}
data:
  config.json: eyJkYiI6IHsiaG9zdCI6ICJkYi50ZXN0In19
  password: b2xk
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  template:
    spec:
      containers:
      - {name: web, image: "web:2.3"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: prometheus}
data:
  prometheus.yml: |
    global:
      scrape_interval: 1m
    rule_files: [base.rules]
    scrape_configs:
    - job_name: apiserver
    - job_name: node
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  source:
    helm:
      values: |
        config:
          app.json: '{"level": "info"}'
---
apiVersion: v1
kind: ConfigMap
metadata: {name: telegraf}
data:
  telegraf.conf: |
    [agent]
    interval = "10s"
---
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-rbac-cm}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: coredns}
data:
  Corefile: |
    .:53 {
        ready
    }
---
apiVersion: v1
kind: ConfigMap
metadata: {name: gateway}
data:
  nginx.conf: |
    http {
      gzip off;
      server {
        listen 8080;
        location / { root /www; }
        location /api {
          proxy_set_header Host $host;
          proxy_pass http://api;
        }
      }
    }
---
apiVersion: v1
kind: ConfigMap
metadata: {name: mysql}
data:
  my.cnf: |
    [mysqld]
    plugin-load-add=auth.so
---
apiVersion: v1
kind: ConfigMap
metadata: {name: logging}
data:
  logback.xml: |
    <configuration>
      <logger name="shop" level="INFO"/>
      <root level="WARN"/>
    </configuration>
---
apiVersion: v1
kind: ConfigMap
metadata: {name: vault}
data:
  config.hcl: |
    listener "tcp" {
      address = "[::]:8200"
    }
