# A worker alone, for a machine that joins a cluster. It needs the same .env as
# the machine that runs docker-compose.yml. See docs/deployment.md.
#
#   docker compose --file docker-compose.worker.yml up --detach

services:
  worker:
    build:
      context: .
      args:
        VERSION: ${IMAGE_VERSION:-}
    restart: unless-stopped
    stop_grace_period: 30s
    command: [worker, --listen, "0.0.0.0:9274"]
    environment:
      FANGEMS_POSTGRES: postgres://fangems:${POSTGRES_PASSWORD:?set it in .env}@${BIND_ADDRESS:?set it in .env}:5432/fangems?sslmode=disable
      FANGEMS_REDIS: redis://:${REDIS_PASSWORD:?set it in .env}@${BIND_ADDRESS:?set it in .env}:6379/0
      FANGEMS_JOBS: ${WORKER_JOBS:-}
      FANGEMS_MEMORY: ${WORKER_MEMORY:-}
    ports:
      - ${METRICS_ADDRESS:-127.0.0.1}:9274:9274
    healthcheck:
      interval: 5s
      timeout: 5s
      retries: 12
      test: [CMD, wget, -Y, "off", -q, -O, "-", "http://127.0.0.1:9274/healthz", "http://127.0.0.1:9274/readyz"]
