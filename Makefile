.PHONY: build scripts demo quick test test-full test-apps test-faults test-fleet test-saves test-server dist lint bench eval local-model setup

build:
	go build -o bin/graphrun ./cmd/graphrun

scripts:
	scripts/npm.sh run build

demo: setup build
	bin/graphrun demo $(ARGS)

quick:
	scripts/quick.sh

test: setup
	scripts/test-setup.sh
	scripts/test.sh

test-full: setup
	scripts/test-setup.sh
	scripts/test.sh full

# These take the whole browser, as a user has it, and not its headless shell.
test-apps test-faults test-fleet test-saves test-server: export TEST_BROWSER = full

test-apps: setup
	scripts/apps.sh
	go test -race -tags apps -p 1 -timeout 20m -run TestApps ./executor ./agent
	go test -C bench -tags apps -timeout 20m -run TestApps ./eval

test-faults: setup
	go test -v -run TestKills ./cmd/graphrun -kills 50

test-saves: setup
	go test -v -run GeneratedApps -parallel 8 -timeout 2h ./agent -saves 2000

test-fleet: setup
	scripts/test-setup.sh
	scripts/temporal.sh
	go test -race -tags fleet -run Workers ./cmd/graphrun

test-server: setup
	scripts/test-setup.sh
	go test -race -tags server -timeout 20m -run TestInTheServer ./cmd/graphrun

dist:
	scripts/dist.sh

lint:
	scripts/lint.sh

bench: setup
	scripts/bench.sh

eval: setup
	scripts/eval.sh -model "$(MODEL)" -base-url "$(BASE_URL)" $(ARGS)

local-model:
	scripts/local-model.sh

setup:
	scripts/setup.sh
