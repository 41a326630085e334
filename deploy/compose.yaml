# A server and its fleet on one machine: docker compose -f deploy/compose.yaml up --scale worker=3
# Temporal's development server suits a trial; for real work, point the workers at a cluster.
x-fleet: &fleet
  GRAPHRUN_TEMPORAL: temporal:7233
  GRAPHRUN_STORE: postgres://postgres:${POSTGRES_PASSWORD:?}@postgres/postgres
  GRAPHRUN_STORE_KEY: ${GRAPHRUN_STORE_KEY:?}
x-stores: &stores
  postgres: {condition: service_healthy}
  temporal: {condition: service_started}

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, localhost]
      interval: 2s
    restart: unless-stopped
  temporal:
    image: temporalio/temporal
    # Without --db-filename its workflows are lost when it stops. Its user can write only in its home.
    command: server start-dev --ip 0.0.0.0 --db-filename /home/temporal/temporal.db
    volumes: ["temporal:/home/temporal"]
    ports: ["127.0.0.1:7233:7233", "127.0.0.1:8233:8233"]
    restart: unless-stopped
  server:
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: serve --http 0.0.0.0:8931 --state-dir /home/node/state
    environment:
      <<: *fleet
      GRAPHRUN_TOKEN: ${GRAPHRUN_TOKEN:-} # with none, the server makes one, and logs it
      GRAPHRUN_WEBHOOK_SECRET: ${GRAPHRUN_WEBHOOK_SECRET:-} # with none, it makes state/webhook.secret
    ports: ["127.0.0.1:8931:8931"]
    volumes: ["server:/home/node"] # which has its recipes
    restart: unless-stopped
    depends_on: *stores
  worker:
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: worker
    environment:
      <<: *fleet
      OPENAI_API_KEY: ${OPENAI_API_KEY:-}
    shm_size: 1g
    restart: unless-stopped
    depends_on: *stores
volumes:
  postgres:
  temporal:
  server:
