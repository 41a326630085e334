# A fleet on one machine: docker compose -f deploy/compose.yaml up --scale worker=3
# Temporal's development server suits a trial; for real work, point the workers at a cluster.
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
  temporal:
    image: temporalio/temporal
    command: server start-dev --ip 0.0.0.0
    ports: ["127.0.0.1:7233:7233", "127.0.0.1:8233:8233"]
  worker:
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: worker
    environment:
      GRAPHRUN_TEMPORAL: temporal:7233
      GRAPHRUN_STORE: postgres://postgres:${POSTGRES_PASSWORD:?}@postgres/postgres
      GRAPHRUN_STORE_KEY: ${GRAPHRUN_STORE_KEY:?}
      OPENAI_API_KEY: ${OPENAI_API_KEY:-}
    shm_size: 1g
    restart: unless-stopped
    depends_on:
      postgres: {condition: service_healthy}
      temporal: {condition: service_started}
volumes:
  postgres:
