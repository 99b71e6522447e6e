apiVersion: inlay.fn/v1
kind: Inlay
metadata:
  name: prod
patches:
- target: {kind: ConfigMap, name: .*-config}
  set:
    data.[shop.yaml].server.timeout: 30s
- target: {kind: ConfigMap, name: .*-migration}
  # This is a hook, and Helm 3 shows no hooks to a post-renderer.
  options: {allowNoTarget: true}
  set:
    data.[migration.json].batchSize: 5000
