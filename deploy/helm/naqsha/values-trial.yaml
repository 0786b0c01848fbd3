# For trying Naqsha: one of each service, over servers that have no TLS and no backup.

trial: { enabled: true }
requireTls: false
publicUrl: http://localhost:8470
adminToken: { name: naqsha-trial }
secretKey: { name: naqsha-trial }

postgres: { secret: naqsha-trial, connections: 8 }
nats: { url: "nats://naqsha-trial-nats:4222", secret: naqsha-trial }
qdrant: { url: "http://naqsha-trial-qdrant:6334", apiKey: { name: naqsha-trial } }

gateway: { replicas: 1, resources: { requests: { cpu: 50m } } }
planner: { replicas: 1, resources: { requests: { cpu: 50m } } }
approvals: { replicas: 1, resources: { requests: { cpu: 50m } } }
memory: { replicas: 1, resources: { requests: { cpu: 100m } } }
runners:
  replicas: 1
  drainSeconds: 20
  resources: { requests: { cpu: 250m, memory: 512Mi, ephemeral-storage: 1Gi } }
