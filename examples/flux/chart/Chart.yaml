# This folder stands for a chart that somebody else maintains.
apiVersion: v2
name: shop
version: 1.0.0
