apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: inlay
spec:
  # No shell: Inlay reads the parameters from the environment, as data.
  generate:
    command: [inlay, argocd]
  parameters:
    static:
    - name: patches
      title: A YAML list of Inlay entries
    - name: configs
      title: Inlay config files in the repository
      collectionType: array
    - name: params
      title: Parameters for templates
      collectionType: map
    - name: helm-release-name
      title: The release's name, if not the Application's
    - name: helm-values-files
      title: Values files in the repository
      collectionType: array
    - name: helm-values
      title: Values, as YAML
    - name: recurse
      title: Read a plain folder's subfolders too
      string: "false"
