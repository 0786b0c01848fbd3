# Naqsha on one machine. Run ./new-env once, add the model's key to .env, then: docker compose up --build

name: naqsha

x-naqsha: &naqsha
  image: naqsha:local
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *naqsha
  restart: unless-stopped
  networks: [bus, data]
  depends_on:
    migrate: { condition: service_completed_successfully }
    nats: { condition: service_healthy }
  healthcheck:
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8470/readyz"]
    interval: 5s
    start_period: 60s

x-database: &database
  NAQSHA_DATABASE_URL: postgres://naqsha:${POSTGRES_PASSWORD:?run ./new-env}@postgres/naqsha

x-models: &models
  NAQSHA_MODEL_PROVIDER: ${NAQSHA_MODEL_PROVIDER:-anthropic}
  NAQSHA_MODEL: ${NAQSHA_MODEL:-}
  NAQSHA_MODELS: ${NAQSHA_MODELS:-}
  NAQSHA_MODELS_FILE: ${NAQSHA_MODELS_FILE:-}

# Compose stops here unless one of the three is set.
x-needs-a-model: ${NAQSHA_MODELS_FILE:-${NAQSHA_MODEL_API_KEY_FILE:-${NAQSHA_MODEL_API_KEY:?put the model's key in .env}}}

services:
  migrate:
    <<: *naqsha
    build: { context: ../.., dockerfile: deploy/Dockerfile }
    command: [migrate]
    environment: *database
    networks: [data]
    depends_on:
      postgres: { condition: service_healthy }

  gateway:
    <<: *service
    command: [serve, gateway]
    ports: ["127.0.0.1:8470:8470"]
    networks: [bus, data, outside]
    environment:
      <<: *database
      NAQSHA_NATS_URL: nats://gateway:${NAQSHA_NATS_PASSWORD_GATEWAY:?}@nats:4222
      NAQSHA_ADMIN_TOKEN: ${NAQSHA_ADMIN_TOKEN:?}
      NAQSHA_PUBLIC_URL: ${NAQSHA_PUBLIC_URL:-http://localhost:8470}

  planner:
    <<: *service
    command: [serve, planner]
    networks: [bus, data, outside]
    volumes: ["./models:/etc/naqsha/models:ro"]
    environment:
      <<: [*database, *models]
      NAQSHA_NATS_URL: nats://planner:${NAQSHA_NATS_PASSWORD_PLANNER:?}@nats:4222
      NAQSHA_REPO_ALLOW: ${NAQSHA_REPO_ALLOW:-}
      NAQSHA_SECRET_KEY: ${NAQSHA_SECRET_KEY:-}
      NAQSHA_PUBLIC_URL: ${NAQSHA_PUBLIC_URL:-http://localhost:8470}
      # Each of these comes from .env, and is unset if it is not there.
      NAQSHA_ATTACHMENT_QUOTA_MB:
      NAQSHA_BUNDLE_QUOTA_MB:
      NAQSHA_OUTBOUND_ALLOW:

  approvals:
    <<: *service
    command: [serve, approvals]
    environment:
      <<: *database
      NAQSHA_NATS_URL: nats://approvals:${NAQSHA_NATS_PASSWORD_APPROVALS:?}@nats:4222

  memory:
    <<: *service
    command: [serve, memory]
    networks: [bus, data, outside]
    volumes: ["models:/var/cache/naqsha"]
    environment:
      <<: *database
      NAQSHA_NATS_URL: nats://memory:${NAQSHA_NATS_PASSWORD_MEMORY:?}@nats:4222
      NAQSHA_QDRANT_URL: http://qdrant:6334
      NAQSHA_QDRANT_API_KEY: ${NAQSHA_QDRANT_API_KEY:?}
      HF_HOME: /var/cache/naqsha

  # It shares no network with Postgres or Qdrant.
  runner:
    <<: *service
    command: [serve, runner]
    networks: [bus, work]
    volumes:
      - work:/var/cache/naqsha
      - ./git:/etc/naqsha/git:ro
      - ./models:/etc/naqsha/models:ro
      - ./keys:/etc/naqsha/keys:ro
    stop_grace_period: 30s
    environment:
      <<: *models
      NAQSHA_NATS_URL: nats://runner:${NAQSHA_NATS_PASSWORD_RUNNER:?}@nats:4222
      NAQSHA_MODEL_URL: ${NAQSHA_MODEL_URL:-}
      NAQSHA_MODEL_API_KEY: ${NAQSHA_MODEL_API_KEY:-}
      NAQSHA_WORK_DIR: /var/cache/naqsha
      NAQSHA_GIT_CONFIG_DIR: /etc/naqsha/git
      # Each of these comes from .env, and is unset if it is not there.
      NAQSHA_MODEL_API_KEY_FILE:
      NAQSHA_MODEL_EFFORT:
      NAQSHA_OUTBOUND_ALLOW:
      NAQSHA_GIT_NAME:
      NAQSHA_GIT_EMAIL:
      NAQSHA_GIT_SIGNING_KEY:
      NAQSHA_GIT_BRANCH_TEMPLATE:
      NAQSHA_GIT_MESSAGE_TEMPLATE:
      NAQSHA_GIT_MAX_FILE_MB:

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    networks: [data]
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256m
    environment:
      POSTGRES_USER: naqsha
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      # Over TCP, because the server that sets the database up listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, naqsha]
      interval: 2s
      start_period: 60s

  nats:
    image: nats:2.11-alpine
    restart: unless-stopped
    command: [--config, /etc/naqsha/nats-server.conf]
    networks: [bus]
    volumes: ["../helm/naqsha/files:/etc/naqsha:ro", "nats:/data"]
    environment:
      NAQSHA_NATS_PASSWORD_GATEWAY: ${NAQSHA_NATS_PASSWORD_GATEWAY:?}
      NAQSHA_NATS_PASSWORD_PLANNER: ${NAQSHA_NATS_PASSWORD_PLANNER:?}
      NAQSHA_NATS_PASSWORD_APPROVALS: ${NAQSHA_NATS_PASSWORD_APPROVALS:?}
      NAQSHA_NATS_PASSWORD_MEMORY: ${NAQSHA_NATS_PASSWORD_MEMORY:?}
      NAQSHA_NATS_PASSWORD_RUNNER: ${NAQSHA_NATS_PASSWORD_RUNNER:?}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      start_period: 60s

  qdrant:
    image: qdrant/qdrant:v1.19.0-unprivileged
    restart: unless-stopped
    networks: [data]
    volumes: ["qdrant:/qdrant/storage"]
    environment:
      QDRANT__SERVICE__API_KEY: ${NAQSHA_QDRANT_API_KEY:?}
      QDRANT__TELEMETRY_DISABLED: "true"

networks:
  bus: { internal: true }
  data: { internal: true }
  outside: {}
  work: {}

volumes: { postgres: {}, nats: {}, qdrant: {}, models: {}, work: {} }
