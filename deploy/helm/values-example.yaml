# A production install, with every optional part turned on. Copy it, and put in your own names.

image: { repository: registry.example.com/naqsha, tag: 0.2.0 }
publicUrl: https://naqsha.example.com
adminToken: { name: naqsha-admin }
secretKey: { name: naqsha-secret-key }
privateCa: { name: private-ca }

postgres:
  keys: { migrate: migrate, gateway: gateway, planner: planner, approvals: approvals, memory: memory }
nats: { url: "tls://nats.nats.svc:4222" }
qdrant: { url: "https://qdrant.qdrant.svc:6334", apiKey: { name: naqsha-qdrant } }

git:
  allow: ["https://git.example.com/", "ssh://git@git.example.com/"]
  secret: naqsha-git
  name: Naqsha
  email: naqsha@example.com
  signingKey: { name: naqsha-signing }
  branchTemplate: "agents/{slug}-{short_id}"
  messageTemplate: "{title}\n\n{summary}\n\nWritten by an agent."
  maxFileMb: 50
  bundleQuotaMb: 20000

oidc:
  issuer: https://id.example.com
  clientId: naqsha
  clientSecret: { name: naqsha-oidc }
  scopes: [profile, groups]
  adminGroups: [sre]

ingress: { enabled: true, className: nginx, tlsSecret: naqsha-tls }
otlp: { endpoint: "https://collector.monitoring.svc:4318" }
metrics:
  serviceMonitor: { enabled: true }
  prometheusRule: { enabled: true, runbookUrl: "https://git.example.com/naqsha/docs/runbook.md" }
  dashboard: { enabled: true }

keda: { enabled: true, natsMonitor: "nats-headless.nats.svc:8222" }
planner:
  env: { NAQSHA_RETENTION_DAYS: 180 }
  # An endpoint for notifications on a private address. It is in networkPolicy.egress.notifications too.
  outboundAllow: ["https://hooks.example.com"]
# A person's turn should not wait for a pod to start.
runners: { minReplicas: 1 }
pools:
  jvm:
    image: { repository: registry.example.com/naqsha-jvm, tag: "21" }
    slots: 2
    minReplicas: 0
    nodeSelector: { workload: builds }
    # A package mirror on a private address needs both: one is for the sandbox, and one for the network policy.
    outboundAllow: ["https://mirror.example.com"]
    egress: [{ to: [{ ipBlock: { cidr: 10.40.0.5/32 } }], ports: [{ port: 443 }] }]

networkPolicy:
  apiFrom: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: ingress } } }]
  metricsFrom: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } } }]
  egress:
    postgres: [{ to: [{ ipBlock: { cidr: 10.20.0.0/24 } }], ports: [{ port: 5432 }] }]
    git: [{ to: [{ ipBlock: { cidr: 10.30.0.0/24 } }], ports: [{ port: 443 }, { port: 22 }] }]
    forge: [{ to: [{ ipBlock: { cidr: 10.30.0.0/24 } }], ports: [{ port: 443 }] }]
    # The provider has no fixed address, so this is everything that is not private or link-local.
    model:
      - &internet
        to:
          - ipBlock:
              cidr: 0.0.0.0/0
              except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        ports: [{ port: 443 }]
    # Slack has no fixed address either. The second rule is for hooks.example.com.
    notifications:
      - *internet
      - { to: [{ ipBlock: { cidr: 10.50.0.7/32 } }], ports: [{ port: 443 }] }
    # Rules add up, so one that is left at its default would open port 443 of every address again.
    mcpServers: [*internet]
