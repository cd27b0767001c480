# Tools are installed under .tools, so nothing outside the checkout changes.
TOOLS := $(CURDIR)/.tools
UV := $(TOOLS)/uv/bin/uv
GOLANGCI_VERSION := v2.15.0
GOLANGCI := $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
CONCURRENT := ./proxy/... ./pipeline/... ./judging ./internal/upstream/... ./internal/embedded ./internal/nn/hub ./retrieval
export UV_SYSTEM_CERTS := 1

.PHONY: build test race lint check chat-model

build: ## The static binary.
	CGO_ENABLED=0 go build -trimpath -o plumbline ./cmd/plumbline

test: $(TOOLS)/python/.done ## Every test. One whose server or tool is missing skips and says why.
	go run ./cmd/plumbline models pull
	go test -timeout 15m ./...

race:
	go test -race -short -timeout 15m $(CONCURRENT)

lint: $(GOLANGCI) $(TOOLS)/python/.done
	go vet ./...
	go mod tidy -diff
	$(GOLANGCI) run ./...
	cd internal/nn/kernel/asmgen && go vet ./... && $(GOLANGCI) run ./...
	$(TOOLS)/python/bin/ruff check .
	$(TOOLS)/python/bin/ruff format --check .
	$(TOOLS)/python/bin/mypy

check: test lint race

chat-model: $(TOOLS)/chat/.done ## PyTorch and transformers (several GB), for the tests against a real chat model.

$(UV):
	python3 -m venv $(TOOLS)/uv
	$(TOOLS)/uv/bin/pip install --quiet uv

$(TOOLS)/%/.done: tools/requirements-%.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python $(TOOLS)/uv/bin/python $(@D)
	$(UV) pip install --quiet --python $(@D)/bin/python -r $<
	touch $@

$(GOLANGCI):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
