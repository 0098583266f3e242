PREFIX ?= /usr/local
DESTDIR ?=
CARGO ?= cargo
PYTHON ?= python3
# More arguments for benches/bench.py, such as BENCH="--scale 0.1 triage".
BENCH ?=
FUZZ_SECONDS ?= 300
# The demo has a profile that builds quickly. Whoever builds the tests too saves time with DEMO_PROFILE=dev.
DEMO_PROFILE ?= demo

# conda-forge packages, as NAME-VERSION.
SERVERS := redis-server-6.2 redis-server-7.0 redis-server-7.4 redis-server-8.8 valkey-server-9
FUZZ_TARGETS := json envelope archive payloads
# Most tests spend half of their time waiting for a server.
export RUST_TEST_THREADS ?= $(shell echo $$((2 * $$(getconf _NPROCESSORS_ONLN))))
BUILD := $(or $(CARGO_TARGET_DIR),target)
BINARY := $(BUILD)/release/redlq
LINTERS := target/python/lint/bin
NODE_MODULES := $(CURDIR)/target/node/node_modules

.PHONY: build install dist demo console picture test test-faults test-servers sdks workers lint generate bench fuzz test-tools
.PHONY: $(SERVERS:%=test-%)
.NOTPARALLEL:
.DELETE_ON_ERROR:

build:
	$(CARGO) build --release --locked

# Builds only what is missing or stale, so that `make && sudo make install` needs no cargo as root.
$(BUILD)/release/redlq: Cargo.toml Cargo.lock $(shell find src -type f)
	$(CARGO) build --release --locked
	@touch $@

BIN_DIR = $(DESTDIR)$(PREFIX)/bin
SHARE_DIR = $(DESTDIR)$(PREFIX)/share

install: $(BINARY)
	install -d "$(BIN_DIR)" "$(SHARE_DIR)/man/man1" "$(SHARE_DIR)/man/man5" "$(SHARE_DIR)/bash-completion/completions" \
		"$(SHARE_DIR)/zsh/site-functions" "$(SHARE_DIR)/fish/vendor_completions.d" "$(SHARE_DIR)/redlq"
	install -m 755 $< "$(BIN_DIR)/redlq"
	install -m 644 man/*.1 "$(SHARE_DIR)/man/man1"
	install -m 644 man/*.5 "$(SHARE_DIR)/man/man5"
	install -m 644 examples/prometheus/redlq.rules.yml examples/grafana/redlq.json examples/kubernetes/redlq.yml "$(SHARE_DIR)/redlq"
	install -m 644 completions/redlq.bash "$(SHARE_DIR)/bash-completion/completions/redlq"
	install -m 644 completions/_redlq "$(SHARE_DIR)/zsh/site-functions"
	install -m 644 completions/redlq.fish "$(SHARE_DIR)/fish/vendor_completions.d"
	install -m 644 completions/_redlq.ps1 "$(SHARE_DIR)/redlq"

# A tarball, a .deb, a wheel and their checksums.
dist: target/python/dist/installed
	scripts/dist.sh target/python/dist/bin $(BUILD)/dist

demo console:
	@scripts/require.sh server
	$(CARGO) build --locked --profile $(DEMO_PROFILE)
	@scripts/demo.sh $(BUILD)/$(DEMO_PROFILE:dev=debug)/redlq $(filter console,$@)

# Redraws the pictures of the console in docs/.
picture: target/python/picture/installed
	@scripts/require.sh server tmux dejavu
	$(CARGO) build --locked
	$(<D)/bin/python scripts/picture.py $(BUILD)/debug/redlq docs

test: test-tools workers
	$(CARGO) test --locked -- --skip campaign::

# The long campaigns of kills, dropped connections and failovers.
test-faults: test-tools
	$(CARGO) test --locked --test it campaign::

# EXCEPT names a server to leave out, because `make test` has just run on it.
test-servers: $(patsubst %,test-%,$(filter-out $(EXCEPT),$(SERVERS)))

# These tests are about redlq's own process or a framework's workers, and are the same on every server.
ANY_SERVER := campaign:: console:: completions:: profiles:: editing:: jobs::live:: runaway_programs:: command_line:: snapshots:: signals:: faults::limits:: manual:: jobs::names::

# One server alone is, for instance, `make test-redis-server-6.2`. ONLY narrows the tests by their names.
$(SERVERS:%=test-%): test-%: target/servers/%/installed test-tools
	REDLQ_TEST_SERVER="$(CURDIR)/$(<D)/bin/$(firstword $(subst -, ,$*))-server" \
		$(CARGO) test --locked --test it -- --quiet $(ONLY) $(ANY_SERVER:%=--skip %)

target/servers/%/installed:
	@scripts/require.sh micromamba
	rm -rf $(@D)
	micromamba create --quiet --yes --prefix "$(CURDIR)/$(@D)" --override-channels --channel conda-forge \
		'$(subst -server-,-server=,$*)'
	@touch $@

test-tools: sdks
	@scripts/require.sh server promtool zsh openssl

sdks: target/python/current/installed target/python/legacy/installed

# The real workers of the job frameworks.
workers: target/node/installed target/python/workers/installed target/python/old-rq/installed
	@scripts/require.sh sidekiq symfony laravel

target/node/installed: tests/peers/package.json tests/peers/package-lock.json
	@scripts/require.sh node
	@echo "Installing BullMQ, Bull and ESLint from npm, into $(@D)."
	mkdir -p $(@D)
	cp $^ $(@D)
	cd $(@D) && npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@

define virtualenv
@PYTHON="$(PYTHON)" scripts/require.sh python
@echo "Installing the packages in $< from PyPI, into $(@D)."
$(PYTHON) -m venv --clear $(@D)
$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
@touch $@
endef

target/python/%/installed: tests/peers/requirements-%.txt
	$(virtualenv)

target/python/lint/installed: scripts/requirements-lint.txt scripts/requirements-picture.txt
	$(virtualenv)

target/python/picture/installed: scripts/requirements-picture.txt
	$(virtualenv)

target/python/dist/installed: scripts/requirements-dist.txt
	$(virtualenv)

# A build from conda-forge is there in seconds, while `cargo install` takes minutes.
target/cargo-deny/installed:
	@scripts/require.sh micromamba
	rm -rf $(@D)
	micromamba create --quiet --yes --prefix "$(CURDIR)/$(@D)" --override-channels --channel conda-forge cargo-deny=0.19
	@touch $@

lint: target/python/lint/installed target/node/installed target/cargo-deny/installed
	@scripts/require.sh rubocop phpcs
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	target/cargo-deny/bin/cargo-deny --locked check licenses bans sources
	$(CARGO) fmt --check --manifest-path fuzz/Cargo.toml
	cp Cargo.lock fuzz/Cargo.lock
	$(CARGO) clippy --manifest-path fuzz/Cargo.toml --target-dir $(BUILD) --all-targets -- -D warnings
	$(LINTERS)/ruff check
	$(LINTERS)/ruff format --check
	$(LINTERS)/mypy
	$(LINTERS)/yamllint --strict examples
	$(LINTERS)/hadolint Dockerfile
	$(LINTERS)/kubernetes-validate --strict --quiet examples/kubernetes/redlq.yml
	$(LINTERS)/python -m json.tool --indent 2 examples/grafana/redlq.json | diff - examples/grafana/redlq.json
	@scripts/require.sh luacheck shellcheck
	scripts/lint-lua.sh
	shellcheck .ci/run scripts/*.sh
	cd tests/peers && NODE_PATH="$(NODE_MODULES)" "$(NODE_MODULES)/.bin/eslint" --max-warnings 0
	cd tests/peers && rubocop --cache false
	cd tests/peers && phpcs

# Rewrites man/ and completions/ from the clap definitions.
generate:
	REDLQ_REGENERATE=1 $(CARGO) test --lib generated

bench: build target/python/current/installed workers
	@scripts/require.sh server time
	$(PYTHON) benches/bench.py --binary $(BUILD)/release/redlq $(BENCH)

fuzz:
	@scripts/require.sh cargo-fuzz
	for target in $(FUZZ_TARGETS); do \
		mkdir -p fuzz/corpus/$$target && \
		$(CARGO) fuzz run -s none $$target fuzz/corpus/$$target tests/seeds/$$target -- -max_total_time=$(FUZZ_SECONDS) || exit; \
	done
