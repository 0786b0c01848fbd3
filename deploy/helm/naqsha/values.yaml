# docs/kubernetes.md explains these. A secret is always the name and a key of a Secret that exists
# already, and one with no name is left out.

# No image is published. Build deploy/Dockerfile, and push it to your own registry.
image:
  repository: naqsha
  tag: "" # The chart's appVersion
  digest: "" # Wins over the tag
  pullPolicy: IfNotPresent
  pullSecrets: []

# Where people reach the gateway. Required. The Ingress takes its host from this.
publicUrl: ""
# The server admin's token, of 32 characters or more. With OIDC's adminGroups it can be left out.
adminToken: { name: "", key: admin-token }
# The key, of 32 characters or more, with which the planner encrypts workspaces' secrets. Of several with commas
# between, the first encrypts and all decrypt. Without it secrets are refused, and all else works.
secretKey: { name: "", key: secret-key }

# Makes Postgres use sslmode=verify-full, and refuses any URL below that is in plain text.
requireTls: true
# A ConfigMap of PEM certificates that are trusted beside the image's, by every connection and by git.
privateCa: { name: "", key: ca.crt }

postgres:
  secret: naqsha-postgres
  # The key that holds each one's URL. They differ if each has a role (deploy/postgres/roles.sql).
  keys: { migrate: url, gateway: url, planner: url, approvals: url, memory: url }
  connections: 16 # For each pod

nats:
  url: "" # tls://host:4222 with no user, or several with commas between. Required
  # Has a password under each of the keys gateway, planner, approvals, memory and runner, and under
  # runner-<pool> for each pool but `default`.
  secret: naqsha-nats
  account: NAQSHA
  queueReplicas: 0 # 0 is 3 in a cluster, and otherwise 1. It is read when the stream is made

qdrant:
  url: "" # https://host:6334. Without it there is no search by meaning
  apiKey: { name: "", key: api-key }

embeddings:
  model: intfloat/e5-small-v2 # A name on the Hugging Face hub, a folder, or the endpoint's model
  url: "" # An OpenAI-compatible endpoint, in place of the built-in embedder
  apiKey: { name: "", key: api-key }

model:
  # One server. Beside a catalogue, `provider` and `apiKey` are not used, and `name` overrides its default.
  provider: anthropic # Or openai_responses, or openai for any server that speaks Chat Completions
  url: "" # The provider's own
  name: "" # claude-sonnet-5. With openai_responses, or openai and no URL, gpt-6.1-sol
  others: [] # More names that agents may be given
  effort: "" # The model's own. Or none, minimal, low, medium, high, xhigh or max
  apiKey: { name: naqsha-model, key: api-key } # Mounted as a file, so a new key needs no restart
  # Any number of models: `default` and `models`, as in the file that docs/models.md describes.
  catalogue: {}
  keysSecret: "" # A Secret that only runners mount. A `key_file` in the catalogue names one of its keys

git:
  allow: [] # URL prefixes that repositories may have, each as [workspace id=]prefix
  # Credentials, without which runners cannot push. Its keys are `<workspace id>.credentials`, `<workspace id>.key`,
  # `<workspace id>.gitconfig` and `known_hosts`.
  secret: ""
  # How work is delivered, unless a repository has its own setting. An empty one keeps Naqsha's default.
  name: "" # On commits. By default, the agent's
  email: "" # naqsha@localhost
  signingKey: { name: "", key: signing-key } # A private SSH or OpenPGP key with no passphrase
  branchTemplate: "" # naqsha/{id}. It may also hold {short_id} and {slug}
  messageTemplate: "" # "{title}\n\n{summary}". It may also hold {key}
  maxFileMb: null # 100. A larger file is delivered only if a person lets it pass
  bundleQuotaMb: null # 10000. The unfinished work that each workspace may keep in Postgres

oidc:
  issuer: ""
  clientId: ""
  clientSecret: { name: "", key: client-secret }
  scopes: [profile]
  groupsClaim: groups
  adminGroups: []

logs:
  format: json
  filter: warn,naqsha=info

otlp:
  endpoint: "" # A collector's HTTP port, such as https://collector:4318
  headers: { name: "", key: headers }

metrics:
  port: 9470
  serviceMonitor: { enabled: false, interval: 30s, labels: {} }
  prometheusRule: { enabled: false, labels: {}, runbookUrl: docs/runbook.md }
  # A ConfigMap for Grafana's sidecar.
  dashboard: { enabled: false, labels: { grafana_dashboard: "1" } }

ingress:
  enabled: false
  className: ""
  tlsSecret: "" # The controller's default certificate
  # Streams must not be buffered, or cut off for being long. A limit on bodies must let a webhook of 640 KiB in.
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 33m # An attachment may have 32 MiB
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"

keda:
  enabled: false
  natsMonitor: "" # host:8222
  useHttps: false
  pollingSeconds: 5
  cooldownSeconds: 300 # How long a pool is idle before its last runner goes

networkPolicy:
  enabled: true
  # Peers that may reach the API, and the metrics. Narrow these to your ingress and your Prometheus.
  apiFrom: [{ namespaceSelector: {} }]
  metricsFrom: [{ namespaceSelector: {} }]
  # Egress rules by destination. A pod gets only those that it uses. Narrow each with `to`.
  egress:
    # OpenShift's DNS listens on 5353. NodeLocal DNS is on the host's network, which no selector matches.
    dns: [{ ports: [{ port: 53, protocol: UDP }, { port: 53 }, { port: 5353, protocol: UDP }, { port: 5353 }] }]
    postgres: [{ ports: [{ port: 5432 }] }]
    nats: [{ ports: [{ port: 4222 }] }]
    qdrant: [{ ports: [{ port: 6334 }] }]
    otlp: [{ ports: [{ port: 4318 }] }]
    oidc: [{ ports: [{ port: 443 }] }]
    embeddings: [{ ports: [{ port: 443 }] }] # The endpoint, or the hub
    # For the planner, the API of GitHub, GitLab or Gitea, and the host that it redirects to for a CI log.
    forge: [{ ports: [{ port: 443 }] }]
    notifications: [{ ports: [{ port: 443 }] }] # For the planner, Slack and webhook endpoints
    mcpServers: [{ ports: [{ port: 443 }] }] # For the planner, the MCP servers that admins add
    model: [{ ports: [{ port: 443 }] }]
    identity: [] # For runners, the cloud's token service, if a model is called with the pod's identity
    git: [{ ports: [{ port: 443 }, { port: 22 }] }]

# For every pod. A service, the migration, `runners` and a pool can each override any of these.
pods:
  env: {} # Any other setting, such as NAQSHA_RETENTION_DAYS: 90 or NAQSHA_ATTACHMENT_QUOTA_MB: 50000
  secretEnv: {} # NAME: {name, key}
  labels: {}
  annotations: {}
  serviceAccountAnnotations: {} # For a cloud's workload identity, set these and `labels` under `runners`
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  runtimeClassName: ""
  # On OpenShift, set the three ids to null.
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
    seccompProfile: { type: RuntimeDefault }
  scratchSize: 1Gi # The size of /tmp, and of a runner's /work. A pod can write nothing else
  volumes: []
  volumeMounts: []
  egress: [] # More rules for its network policy
  maxUnavailable: 1 # Its disruption budget

migrate:
  resources: { requests: { cpu: 100m, memory: 64Mi }, limits: { memory: 256Mi } }
gateway:
  replicas: 2
  resources: { requests: { cpu: 250m, memory: 256Mi }, limits: { memory: 1Gi } }
planner:
  replicas: 2
  # URLs on private addresses that it may reach: a forge, its store of CI logs, an MCP server, or an endpoint for notifications.
  # The network policy must allow them too, in `networkPolicy.egress`.
  outboundAllow: []
  resources: { requests: { cpu: 500m, memory: 256Mi }, limits: { memory: 1Gi } }
approvals:
  replicas: 2
  resources: { requests: { cpu: 100m, memory: 64Mi }, limits: { memory: 256Mi } }
memory:
  replicas: 2
  resources: { requests: { cpu: 500m, memory: 768Mi }, limits: { memory: 2Gi } }

# For every pool.
runners:
  slots: 3 # Their commands take turns, so more runners do more than more slots
  drainSeconds: 300 # How long runs go on after SIGTERM, before they are handed back
  replicas: 2 # Without KEDA, or while KEDA cannot read the queue
  minReplicas: 0
  maxReplicas: 20
  maxUnavailable: 25%
  cacheMb: 10000 # Mirrors and download caches. Checkouts take the rest of scratchSize
  scratchSize: 30Gi
  # URL prefixes on private addresses that commands may reach. The network policy must allow them too, in `egress`.
  outboundAllow: []
  resources: { requests: { cpu: "2", memory: 4Gi, ephemeral-storage: 10Gi }, limits: { memory: 8Gi } }

# A repository names its pool. Each can override `image`, and anything in `runners` and `pods`.
pools:
  default: {}

# Postgres, NATS and Qdrant in the same namespace. values-trial.yaml turns this on.
trial:
  enabled: false
  images:
    postgres: postgres:17-bookworm
    nats: nats:2.11-alpine
    qdrant: qdrant/qdrant:v1.19.0-unprivileged
