# Tools are installed under .tools, so nothing outside the checkout changes.
TOOLS := $(CURDIR)/.tools
UV := $(TOOLS)/uv/bin/uv
GOLANGCI_VERSION := v2.15.0
GOLANGCI := $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
CONCURRENT := ./internal/queue ./internal/upstream/... ./proxy/... ./pipeline/... ./judging ./internal/outside ./internal/store ./internal/limit ./internal/embedded ./internal/nn/hub ./retrieval
# Without Node, its tests skip, or fail if CI is set.
NODE := $(if $(shell command -v npm),$(TOOLS)/node/.done)
export UV_SYSTEM_CERTS := 1
# Every property test draws the same cases on each run. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1
export RAPID_NOFAILFILE ?= true
# For each target.
FUZZTIME ?= 4s

.PHONY: bench build test race fuzz lint cross check chat-model

build: ## The static binary.
	CGO_ENABLED=0 go build -trimpath -o plumbline ./cmd/plumbline

test: $(TOOLS)/python/.done $(NODE) ## Every test. One whose server or tool is missing skips and says why.
	go run ./cmd/plumbline models pull
	go test -count=1 -vet=off -timeout 15m ./...

race:
	go test -race -short -vet=off -timeout 15m $(CONCURRENT)

fuzz: ## Runs every fuzz target for FUZZTIME. An input that fails is saved under its package's testdata.
	grep -rEo --include='*_test.go' --exclude-dir='.?*' '^func Fuzz[[:alnum:]_]+' . | sed 's/:func / /' | while read -r file target; do \
		go test "$$(dirname $$file)" -vet=off -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit 1; \
	done

lint: $(GOLANGCI) $(TOOLS)/python/.done $(NODE)
	go vet ./...
	go mod tidy -diff
	$(GOLANGCI) run ./...
	cd internal/nn/kernel/asmgen && go vet ./... && $(GOLANGCI) run ./...
	GOARCH=arm64 go vet ./internal/nn/kernel
	cd internal/nn/kernel && before=$$(cksum *.s *_stubs_*.go) && go generate . && test "$$before" = "$$(cksum *.s *_stubs_*.go)"
	$(TOOLS)/python/bin/ruff check .
	$(TOOLS)/python/bin/ruff format --check .
	$(TOOLS)/python/bin/mypy
ifneq ($(NODE),)
	cd e2e/sdk/node && $(TOOLS)/node/node_modules/.bin/biome check --error-on-warnings .
	cd console/web && $(TOOLS)/node/node_modules/.bin/biome check --error-on-warnings .
	$(TOOLS)/node/node_modules/.bin/tsc -p console/web/jsconfig.json
else
	@echo "npm is missing: JavaScript is not linted"; test -z "$$CI"
endif

cross: ## Compiles for the other systems of a release.
	for target in darwin/arm64 windows/amd64; do \
		CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} go build -o /dev/null ./cmd/plumbline || exit 1; \
	done

check: test lint race

bench: $(TOOLS)/onnx/.done $(TOOLS)/litellm/.done ## Every speed target, beside the peers (several GB). nginx is used if it is installed.
	go run ./loadtest --python $(TOOLS)/onnx/bin/python --litellm $(TOOLS)/litellm/bin/litellm $(BENCHFLAGS)

chat-model: $(TOOLS)/chat/.done ## PyTorch and transformers (several GB), for the tests against a real chat model.

$(UV):
	python3 -m venv $(TOOLS)/uv
	$(TOOLS)/uv/bin/pip install --quiet uv

$(TOOLS)/%/.done: tools/requirements-%.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python $(TOOLS)/uv/bin/python $(@D)
	$(UV) pip install --quiet --python $(@D)/bin/python -r $<
	touch $@

$(TOOLS)/node/.done: e2e/sdk/node/package.json
	mkdir -p $(@D)
	cp $< $(@D)
	cd $(@D) && npm install --include=dev --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error
	touch $@

$(GOLANGCI):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
