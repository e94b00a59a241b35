# docs/containers.md says how to make the four secrets that this file needs.
name: turnkeeper

x-stores: &stores
  DATABASE_URL: postgres://turnkeeper:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/turnkeeper
  REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379
  TURNKEEPER_SECRET_KEY: ${TURNKEEPER_SECRET_KEY:?set it in .env}

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 5
  start_period: 60s

x-role: &role
  build:
    context: .
    dockerfile: infra/Dockerfile
  init: true
  # For a model and any other setting.
  env_file: [{ path: turnkeeper.env, required: false }]
  restart: unless-stopped
  # A role drains for up to 20 s, and then closes its connections.
  stop_grace_period: 30s
  healthcheck:
    <<: *health
    test: [CMD, node, -e, "fetch('http://127.0.0.1:8787/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  api:
    <<: *role
    # A variable, because the next `up` forgets a --scale.
    deploy:
      replicas: ${TURNKEEPER_APIS:-1}
    command: [api, --host, 0.0.0.0, --port, "8787"]
    environment:
      <<: *stores
      TURNKEEPER_OPERATOR_TOKEN: ${TURNKEEPER_OPERATOR_TOKEN:?set it in .env}
      # Where `docker compose exec api turnkeeper` finds the server.
      TURNKEEPER_URL: http://127.0.0.1:8787
    ports:
      # Each copy takes a port of its own, so give a range to run several.
      - ${TURNKEEPER_PUBLISH:-127.0.0.1:8787}:8787

  worker:
    <<: *role
    deploy:
      replicas: ${TURNKEEPER_WORKERS:-1}
    # The port answers health checks only, and is not published.
    command: [worker, --host, 0.0.0.0, --port, "8787"]
    environment: *stores

  postgres:
    image: postgres:17
    restart: unless-stopped
    stop_grace_period: 60s
    shm_size: 256m
    command: >-
      postgres -c max_connections=200 -c shared_buffers=256MB
      -c max_wal_size=2GB -c checkpoint_timeout=15min -c jit=off
    environment:
      POSTGRES_USER: turnkeeper
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      # Over TCP, because the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, turnkeeper]

  redis:
    image: valkey/valkey:8
    restart: unless-stopped
    command: [valkey-server, /etc/valkey.conf]
    configs:
      - source: redis
        target: /etc/valkey.conf
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes:
      - redis:/data
    healthcheck:
      <<: *health
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]

configs:
  redis:
    content: |
      requirepass ${REDIS_PASSWORD:?set it in .env}
      maxmemory-policy noeviction
      appendonly yes
      appendfsync everysec
      save ""

volumes:
  postgres:
  redis:
