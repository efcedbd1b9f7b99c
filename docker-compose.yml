# A whole cluster on one machine, with its ports on loopback:
#
#   docker compose up
#
# The log of "serve" gives the page's address and token. To run more workers or
# let other machines in, see .env.example and docs/deployment.md.

x-services: &services
  FANGEMS_POSTGRES: postgres://fangems:${POSTGRES_PASSWORD:-fangems}@postgres:5432/fangems?sslmode=disable
  FANGEMS_REDIS: redis://:${REDIS_PASSWORD:-}@redis:6379/0

x-build: &build
  context: .
  args:
    VERSION: ${IMAGE_VERSION:-}

x-fangems: &fangems
  build: *build
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

# Docker may put a proxy into every container, and BusyBox's wget ignores
# no_proxy, so the health checks turn it off with "-Y off".
x-often: &often
  interval: 5s
  timeout: 5s
  retries: 12

services:
  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    command: [postgres, -c, max_connections=300, -c, shared_buffers=512MB, -c, max_wal_size=4GB]
    shm_size: 256mb
    environment:
      POSTGRES_USER: fangems
      POSTGRES_DB: fangems
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-fangems}
    ports:
      - ${BIND_ADDRESS:-127.0.0.1}:5432:5432
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *often
      # Over TCP, since the image first runs a passing server on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, fangems]

  # Redis only carries tasks, and lost ones are replaced, so it saves nothing.
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --maxmemory-policy, noeviction, --save, "", --requirepass, "${REDIS_PASSWORD:-}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:-}
    ports:
      - ${BIND_ADDRESS:-127.0.0.1}:6379:6379
    healthcheck:
      <<: *often
      test: [CMD, redis-cli, -e, -p, "6379", ping]

  migrate:
    build: *build
    command: [migrate]
    environment: *services
    depends_on:
      postgres:
        condition: service_healthy

  worker:
    <<: *fangems
    command: [worker, --listen, "0.0.0.0:9274"]
    # Every "up" sets the number of workers, so it is a setting and not --scale.
    deploy:
      replicas: ${WORKERS:-1}
    environment:
      <<: *services
      FANGEMS_JOBS: ${WORKER_JOBS:-}
      FANGEMS_MEMORY: ${WORKER_MEMORY:-}
    healthcheck:
      <<: *often
      test: [CMD, wget, -Y, "off", -q, -O, "-", "http://127.0.0.1:9274/healthz", "http://127.0.0.1:9274/readyz"]

  serve:
    <<: *fangems
    command: [serve, --cluster, --listen, "0.0.0.0:8274"]
    environment:
      <<: *services
      FANGEMS_TOKEN: ${PAGE_TOKEN:-auto}
      FANGEMS_PUBLIC_URL: http://${BIND_ADDRESS:-127.0.0.1}:8274
      FANGEMS_ALLOW_HOST: serve
    ports:
      - ${BIND_ADDRESS:-127.0.0.1}:8274:8274
    healthcheck:
      <<: *often
      test: [CMD, wget, -Y, "off", -q, -O, "-", "http://127.0.0.1:8274/healthz", "http://127.0.0.1:8274/readyz"]

volumes:
  postgres:
