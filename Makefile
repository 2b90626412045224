VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LDFLAGS := -X github.com/hindsight/hindsight/cmd/internal/cli.version=$(VERSION)
LINT    := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
PYTHON  := record/emitters/hindsight.py docs/examples/ducks.py

FUZZTIME ?= 2m
MATCHES  ?= 2000

.PHONY: wasm build demo install dist test lint api race portable bench soak fuzz gallery fleet npm colyseus orchard

wasm:
	.ci/wasm '$(VERSION)'

build: wasm
	@.ci/packages build
	go build -tags web -ldflags '$(LDFLAGS)' -o bin/ ./cmd/...

# The script changes the latency as it plays, which gives hits, misses and refusals.
demo: build
	bin/play --headless --script sim/testdata/clean-clock-jumps.script.jsonl --out recordings/demo.hsr --force
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" = Darwin ]; then \
		bin/replay recordings/demo.hsr; \
	else \
		echo "There is no display, so here are the shots and a picture."; \
		bin/replay shots recordings/demo.hsr && bin/replay render recordings/demo.hsr -o recordings/demo.png --force; \
	fi

install: wasm
	@.ci/packages build
	go install -tags web -ldflags '$(LDFLAGS)' ./cmd/...
	@.ci/installed "$$(go env GOBIN | grep . || echo "$$(go env GOPATH)/bin")"

dist: wasm npm
	@.ci/packages build
	@.ci/dist '$(VERSION)' '$(LDFLAGS)'

# The browser's tests come last and alone, since a busy machine makes their pages move late.
test:
	@.ci/packages build test
	@.ci/npm-tools
	go test $$(go list ./... | grep -v /e2e/browser)
	.ci/browser-tests

lint:
	@.ci/packages build ci
	go vet ./...
	go run $(LINT) run ./...
	GOOS=js GOARCH=wasm go vet ./cmd/internal/web/wasm
	go run -exec 'env GOOS=js GOARCH=wasm' $(LINT) run ./cmd/internal/web/wasm
	flake8 --max-line-length 120 docs record/emitters
	MYPYPATH=record/emitters mypy --strict --cache-dir /dev/null $(PYTHON)
	mypy --strict --cache-dir /dev/null --config-file docs/fleet/mypy.ini docs/fleet/*.py
	.ci/lint-others
	.ci/lint-csharp
	shellcheck .ci/* recordings/generate

api:
	@.ci/packages build
	.ci/api

# The detector makes code ten times slower, so it runs only the tests of what uses several goroutines.
race:
	@.ci/packages build test
	go test -race -short -run 'Cores|APart|Skimming|Ring|Disk|Concurrent|Unrecordable|Follows|AsItArrives|Killed' ./record
	go test -race -short -p 1 ./cmd/internal/blackbox ./cmd/internal/cli ./cmd/internal/debrief ./cmd/internal/notes ./cmd/internal/web/...
	go test -race -short -run 'Loopback|Finish|Scripts/^(flight|folders|files|web)$$' ./cmd/e2e

portable:
	@.ci/packages ci
	.ci/portable

bench:
	go test -p 1 -run '^$$' -bench . -timeout 60m ./record/internal/bench ./view/internal/solid ./cmd/e2e/browser ./cmd/e2e/colyseus ./record/emitters ./sim

soak:
	go test ./sim -run Sweep -timeout 0 -matches $(MATCHES)

fuzz:
	for target in Reader Codec Trace QuickParser; do go test ./record -run '^$$' -fuzz Fuzz$$target -fuzztime $(FUZZTIME) || exit; done
	for package in record/check record/internal/codec record/internal/codec/v1 sim/internal/wire; do go test ./$$package -run '^$$' -fuzz . -fuzztime $(FUZZTIME) || exit; done

gallery: build
	recordings/generate
	go test ./recordings -run Gallery -update

fleet: build
	.ci/fleet

npm:
	@.ci/npm-pack dist '$(VERSION)' && echo dist/hindsight-netcode.tgz

# Plays the Colyseus example, with any of its flags in ARGS.
colyseus:
	@node=$$(.ci/node) && PATH=$$node:$$PATH && .ci/colyseus dist/colyseus && node dist/colyseus/node_modules/.bin/hindsight-example $(ARGS)

# Plays the rollback example, with any of its flags in ARGS.
orchard:
	@node=$$(.ci/node) && PATH=$$node:$$PATH && .ci/orchard dist/orchard && node dist/orchard/main.mjs $(ARGS)
