PACKAGES ?= ./...

.PHONY: build demo test lint bench local-model setup

build:
	go build -o bin/graphrun ./cmd/graphrun

demo: setup build
	bin/graphrun demo $(ARGS)

# One package at a time: each browser test keeps a core busy.
test: setup
	scripts/test-setup.sh
	go test -race -p 1 -timeout 20m $(PACKAGES)

lint:
	scripts/lint.sh

bench: setup
	scripts/bench.sh

local-model:
	scripts/local-model.sh

setup:
	scripts/setup.sh
