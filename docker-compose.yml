# A whole cluster on one machine, with its ports on loopback:
#
#   docker compose up
#
# The log of "serve" gives the page's address and token. To run more workers or
# let other machines in, see .env.example and docs/deployment.md.

x-services: &services
  FANGEMS_POSTGRES: &postgres-url postgres://fangems:${POSTGRES_PASSWORD:-fangems}@postgres:5432/fangems?sslmode=disable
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

x-after-check: &after-check
  check-passwords:
    condition: service_completed_successfully

services:
  # Keeps both servers from starting off loopback with a password that anyone
  # can know. A required variable would not do: many versions of Compose demand
  # it even where BIND_ADDRESS is not set.
  check-passwords:
    image: redis:7-alpine
    network_mode: none
    environment:
      BIND_ADDRESS: ${BIND_ADDRESS:-127.0.0.1}
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
      REDIS_PASSWORD: ${REDIS_PASSWORD:-}
    entrypoint:
      - sh
      - -c
      - |
        case $$BIND_ADDRESS in 127.* | "[::1]") exit 0 ;; esac
        for password in "$$POSTGRES_PASSWORD" "$$REDIS_PASSWORD"; do
          case $$password in "" | fangems | replacethis*)
            echo "BIND_ADDRESS lets other machines in, so set POSTGRES_PASSWORD and REDIS_PASSWORD in .env to passwords of your own." >&2
            exit 1
          esac
        done

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    depends_on: *after-check
    # The image sets the password only in a new volume, so one that was made on
    # loopback would keep the default. This sets it before the server listens.
    entrypoint:
      - sh
      - -ec
      - |
        if [ -s "$$PGDATA/PG_VERSION" ]; then
          quoted=$$(printf %s "$$POSTGRES_PASSWORD" | sed "s/'/''/g")
          printf "ALTER ROLE fangems PASSWORD '%s'\n" "$$quoted" |
            gosu postgres postgres --single -c exit_on_error=on -c log_min_error_statement=panic fangems >/dev/null
        fi
        exec docker-entrypoint.sh "$$@"
      - sh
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
    depends_on: *after-check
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
    environment:
      FANGEMS_POSTGRES: *postgres-url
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
    # Any worker may be the dispatcher, so each publishes its metrics. Docker
    # gives each one a free port of the range.
    ports:
      - ${METRICS_ADDRESS:-127.0.0.1}:${METRICS_PORTS:-9274-9289}:9274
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
