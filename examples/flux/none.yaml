# With this config Helm prints the resources just as a post-renderer gets them.
apiVersion: inlay.fn/v1
kind: Inlay
metadata:
  name: none
patches: []
