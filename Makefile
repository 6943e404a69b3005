PREFIX ?= /usr/local
# zsh and sh pass on the ~ of PREFIX=~/.local as it is.
override PREFIX := $(patsubst ~%,$(HOME)%,$(PREFIX))
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
GO ?= go

TOOLS := $(notdir $(wildcard cmd/*))
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
RELEASE := $(shell sed -n 's/^const Release = "\(.*\)"/\1/p' internal/cli/version.go)
# The go command's own stamp fails the build where git distrusts the checkout.
COMMIT := $(shell [ -e .git ] && git describe --always --dirty --abbrev=12 --exclude '*' 2>/dev/null)

BUILD := CGO_ENABLED=0 $(GO) build -trimpath -buildvcs=false -ldflags '-s -w -X terminal-capture/internal/cli.commit=$(COMMIT)'
# The race detector needs a C compiler, except on macOS.
RACE = $(shell { [ "$$(uname)" = Darwin ] || [ "$$($(GO) env CGO_ENABLED)" = 1 ]; } && echo -race)
COVERED = $(shell $(GO) list ./cmd/... ./internal/... | grep -v -e /fixture -e /e2e | paste -s -d , -)

.PHONY: build help demo test test-macmodel cover test-live fuzz bench bench-live completions install uninstall dist clean

build: ## Build the tools into bin/
	$(BUILD) -o bin/ ./cmd/...

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-12s %s\n", $$1, $$2 }' Makefile

demo: build ## Run the whole pipeline on a recording of Claude Code, and bash through ptyrepl
	@PATH="$(CURDIR)/bin:$$PATH" scripts/demo.sh

# run-tests ARGS. Most end-to-end tests wait for a program, so more of them run at once than there are cores.
define run-tests
@[ -n "$(RACE)" ] || echo "skipped: the race detector, which needs a C compiler"
@log=$$(mktemp) && trap 'rm -f "$$log"' EXIT && \
TEST_SKIP_LOG=$$log $(GO) test $(RACE) -count=1 -parallel 8 $1; status=$$?; \
sort -u "$$log"; exit $$status
endef

test: ## Run the tests, and list those that were skipped
	$(call run-tests,./...)

test-macmodel: ## On Linux, run the tests of the pseudo-terminal again with only macOS's abilities
	$(call run-tests,-tags macmodel ./internal/pty/... ./internal/capture ./internal/repl ./internal/host/... ./internal/e2e)

cover: ## Print the share of statements that the tests run, end-to-end ones included, and write bin/cover.html
	rm -rf bin/cover && mkdir -p bin/cover
	TEST_COVER_DIR="$(CURDIR)/bin/cover" $(GO) test -count=1 -cover -coverpkg=./internal/... \
		./internal/... -args -test.gocoverdir="$(CURDIR)/bin/cover" >bin/cover.log || { cat bin/cover.log; exit 1; }
	@$(GO) tool covdata textfmt -i bin/cover -o bin/cover.out -pkg "$(COVERED)"
	@$(GO) tool covdata percent -i bin/cover -pkg "$(COVERED)"
	@$(GO) tool cover -html bin/cover.out -o bin/cover.html
	@$(GO) tool cover -func bin/cover.out | awk 'END { print "total:", $$NF }'

test-live: ## Run the real Claude Code, Gemini CLI and Codex against a mock (needs Linux and root)
	@[ "$$(id -u)" = 0 ] || { echo "make test-live needs root; see testdata/lab/README.md" >&2; exit 1; }
	$(GO) test -tags live -count=1 -timeout 60m -v -run '^TestLive' ./internal/e2e

FUZZTIME ?= 1m
fuzz: ## Run each fuzz target for FUZZTIME
	for package in vt/escape vt/term format/render format/asciicast claude; do \
		$(GO) test -run '^$$' -fuzz . -fuzztime $(FUZZTIME) -fuzzminimizetime 2s ./internal/$$package || exit; \
	done

bench: build ## Time the tools beside their peers (needs Debian, and root at first); ONLY=REGEX picks rows, BASE=DIR adds an earlier build, PEERS=no leaves the peers out
	$(BUILD) -o bin/bench/ ./bench/...
	$(BUILD) -tags macmodel -o bin/macmodel/ ./cmd/ptycap
	GO='$(GO)' bin/bench/bench -only '$(ONLY)' -base '$(BASE)' $(if $(filter no,$(PEERS)),-no-peers)

bench-live: ## Time the tools beside claude -p, on the real Claude Code (needs Linux and root)
	$(GO) test -tags live -timeout 60m -run '^$$' -bench Live -benchtime 1x ./internal/e2e

# write-completions DIR. They come from the tools' own flags, so they need a build for this machine.
define write-completions
mkdir -p "$1/bash-completion/completions" "$1/zsh/site-functions" "$1/fish/vendor_completions.d"
for tool in $(TOOLS); do \
	bin/$$tool --completion bash >"$1/bash-completion/completions/$$tool" && \
	bin/$$tool --completion zsh >"$1/zsh/site-functions/_$$tool" && \
	bin/$$tool --completion fish >"$1/fish/vendor_completions.d/$$tool.fish" || exit; \
done
endef

completions: build
	$(call write-completions,bin/share)

COMPLETIONS := $(TOOLS:%=bash-completion/completions/%) $(TOOLS:%=zsh/site-functions/_%) $(TOOLS:%=fish/vendor_completions.d/%.fish)

# Under sudo, go is seldom on the PATH. What make has built is then installed as it is.
install: $(if $(shell command -v $(GO)),build) ## Install the tools, man pages and completions under DESTDIR and PREFIX
	@[ -x bin/ptycap ] || { echo "make install: $(GO) is not on the PATH, and nothing is built; run make first" >&2; exit 1; }
	mkdir -p "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(MANDIR)/man1"
	install -m 755 $(TOOLS:%=bin/%) "$(DESTDIR)$(BINDIR)"
	install -m 644 man/*.1 "$(DESTDIR)$(MANDIR)/man1"
	$(call write-completions,$(DESTDIR)$(DATADIR))
	cd "$(DESTDIR)$(DATADIR)" && chmod 644 $(COMPLETIONS)

uninstall: ## Remove what install put there
	for name in $(TOOLS); do rm -f "$(DESTDIR)$(BINDIR)/$$name" "$(DESTDIR)$(MANDIR)/man1/$$name.1" || exit; done
	for file in $(COMPLETIONS); do rm -f "$(DESTDIR)$(DATADIR)/$$file" || exit; done

dist: completions ## Write archives for Linux and macOS, and their checksums, into dist/
	rm -rf dist
	for platform in $(PLATFORMS); do \
		name=terminal-capture-$(RELEASE)-$$platform && mkdir -p dist/$$name/share/man/man1 && \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} $(BUILD) -o dist/$$name/bin/ ./cmd/... && \
		cp man/*.1 dist/$$name/share/man/man1 && \
		cp -R bin/share README.md CHANGELOG.md CONTRIBUTING.md LICENSE docs skills dist/$$name && \
		GO=$(GO) scripts/licenses.sh dist/$$name/licenses && \
		tar -C dist -czf dist/$$name.tar.gz $$name && rm -r dist/$$name || exit; \
	done
	cd dist && if command -v sha256sum >/dev/null; then sha256sum *.tar.gz; else shasum -a 256 *.tar.gz; fi >SHA256SUMS

clean: ## Remove bin/ and dist/
	rm -rf bin dist
