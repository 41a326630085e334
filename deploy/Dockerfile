# Build from the repository's root: docker build -f deploy/Dockerfile -t graphrun .
# Chromium needs more shared memory than Docker's default: run with --shm-size=1g.
FROM golang:1.26 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /graphrun ./cmd/graphrun

FROM node:22-bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends chromium fonts-noto-core fonts-noto-cjk ca-certificates tini \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /graphrun /usr/local/bin/graphrun
USER node
WORKDIR /home/node
# Docker's default seccomp profile forbids Chromium's sandbox, so the container stands in for it.
ENV GRAPHRUN_BROWSER_ARG=--no-sandbox
# This installs Playwright MCP, so that a container needs no registry.
RUN graphrun snapshot --url about:blank
ENTRYPOINT ["tini", "--", "graphrun"]
