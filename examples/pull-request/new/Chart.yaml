# This folder stands for a chart that somebody else maintains.
apiVersion: v2
name: monitor
version: 2.0.0
