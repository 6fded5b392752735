PYTHON ?= python3
BIN := .venv/bin
# The java extra carries a runtime, for machines that have no Java 17 or later.
JAVA := $(shell java -version 2>&1 | grep -Eq 'version "(1[7-9]|[2-9][0-9])' || echo ,java)
PIP := $(if $(shell uv --version 2>/dev/null),uv pip install --python $(BIN)/python,$(BIN)/python -m pip install)
# Each test process needs a Neo4j to itself, so one that is given is used by one process.
TEST_PROCESSES ?= $(if $(MIMIR_TEST_HOME)$(MIMIR_TEST_NEO4J_URI),0,2)

# What `make quick` runs: the rules, and the main paths through the database, the API and the commands.
TESTS ?= $(addprefix tests/,core api graph/work graph/test_contexts.py graph/briefings/test_briefings.py cli/test_data.py)

.PHONY: demo quick test test-agents check format generate bench vendor pins setup

demo: setup  ## Run the sample project, from an empty database to merged code
	$(BIN)/mimir demo

quick: export MIMIR_TEST_HOME ?= $(CURDIR)/.test-home
quick: setup  ## Run the quick tests, on a Neo4j that is left running
	$(BIN)/pytest --quiet -m 'not slow' $(TESTS) $(ARGS)

test: setup  ## Run the tests, on a real Neo4j
	$(BIN)/pytest --numprocesses $(TEST_PROCESSES) --dist loadfile --no-loadscope-reorder $(ARGS)

test-agents: setup  ## Install the real coding agents, and run them against a scripted model (Linux; needs npm)
	tests/runner/agents/real/run $(ARGS)

bench: setup  ## Measure speed at 1,000 to 100,000 tasks, in about a quarter of an hour
	$(BIN)/python -m compileall -q mimir
	$(BIN)/python -m tests.benchmarks.scale $(ARGS)

check: setup  ## Lint, type-check and hold imports to the layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: setup
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .

generate: setup  ## Rewrite graphql/ and the command reference from the code
	$(BIN)/python -m tests.generate

vendor:  ## Fetch the console's pinned libraries again (needs npm)
	$(PYTHON) scripts/vendor_console.py

pins:  ## Pin the newest versions that pyproject.toml allows (needs uv)
	uv pip compile --quiet --universal --all-extras --no-header --no-annotate --python-version 3.11 \
		pyproject.toml --output-file constraints.txt

setup: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(PIP) --quiet --compile --constraint constraints.txt --editable '.[dev$(JAVA)]'
	touch $@
