apiVersion: v2
name: naqsha
description: A self-hosted control plane for coding agents
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
