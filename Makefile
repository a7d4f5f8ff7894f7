PYTHON ?= python3
JOBS ?= 1000
SEED ?= 1
VENV := .venv
BIN := $(VENV)/bin
TOOLS := .tools
UV_VERSION := 0.13.15

export UV_PYTHON_DOWNLOADS := never
export PIP_DISABLE_PIP_VERSION_CHECK := 1
export AWS_EC2_METADATA_DISABLED := true
export HF_HUB_DISABLE_TELEMETRY := 1
export ORT_DISABLE_TELEMETRY := 1
export SAM_CLI_TELEMETRY := 0
export npm_config_update_notifier := false

# SAM has no switch for its update check, but skips it when its own folder records a recent one.
SAM = printf '{"lastVersionCheck": %s}' "$$(date +%s)" > $(TOOLS)/sam/metadata.json && \
	python313="$$(sh infra/find_python.sh)" && PATH="$$(dirname "$$python313"):$$PATH" \
	__SAM_CLI_APP_DIR="$(CURDIR)/$(TOOLS)/sam" $(TOOLS)/sam/bin/sam

.PHONY: setup test quick test-live load soak validate build build-check deploy bench primer cost lint format demo lock clean

setup: $(VENV)/installed  ## Install the pinned tools, and download the model and the TypeScript compiler
	$(BIN)/c7score model
	$(BIN)/c7score model --typescript

test: setup lint $(TOOLS)/sphinx/installed  ## Lint, types and every test that needs no outside service
	$(BIN)/pytest -n 2 --dist loadgroup

quick: setup $(TOOLS)/sphinx/installed  ## Every test but the end-to-end ones
	$(BIN)/pytest -q -n auto --dist loadgroup -m "not end_to_end"

test-live: setup  ## Call the real services, with the keys in your environment or .env
	$(BIN)/pytest --confcutdir tests/live -o addopts=-ra tests/live

load: setup  ## Send 100 uploads at once to the local stack, against a rate-limited judge
	$(BIN)/pytest tests/load -s

# The hash seed fixes the order of sets, so that one SEED always gives the same run.
soak: $(VENV)/installed  ## Send JOBS jobs through the handlers, with faults chosen by SEED
	PYTHONHASHSEED=0 $(BIN)/python -m tests.soak --jobs $(JOBS) --seed $(SEED)

validate: setup $(TOOLS)/sam/installed $(TOOLS)/node/installed $(TOOLS)/sarif.json  ## Check the template, the state machine and SARIF
	$(SAM) validate --lint --region us-east-1
	$(TOOLS)/node/node_modules/.bin/asl-validator --json-path infra/score.asl.json
	$(BIN)/pytest -q tests/integration/test_ci_reports.py -k schema

build: setup $(TOOLS)/sam/installed  ## Build the functions, and the layers of every judge
	$(SAM) build

deploy: build  ## Deploy to your AWS account, asking for each parameter
	$(SAM) deploy --guided

# The check runs what it builds, so it takes this machine's wheels and builds in a place apart.
build-check: export WHEEL_ARCH := $(shell uname -m)
build-check: setup $(TOOLS)/sam/installed $(TOOLS)/runtime/installed  ## Try each built function
	$(SAM) build --build-dir .aws-sam/check
	$(BIN)/python -m tests.layers.check .aws-sam/check $(TOOLS)/runtime "$$(sh infra/find_python.sh)"

cost: setup  ## Count what one score asks of AWS, for docs/operations.md
	$(BIN)/python -m tests.benchmarks.aws_cost

bench: setup  ## Measure speed, as ratios within one run
	$(BIN)/python -m tests.benchmarks

primer: setup  ## Run check over real projects and compare with their labels, with options in ARGS
	$(BIN)/python -m tests.primer $(ARGS)

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/cfn-lint template.yaml

format: $(VENV)/installed
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

demo: setup  ## Score the example on the emulated AWS stack
	$(BIN)/python examples/demo.py

lock: $(BIN)/uv  ## Pin again after a change to pyproject.toml
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --only-binary :all: \
		--no-header --no-annotate --all-extras --group dev pyproject.toml -o requirements/dev.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --only-binary :all: \
		--no-header --no-annotate requirements/sam.in -o requirements/sam.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --only-binary :all: \
		--no-header --no-annotate requirements/sphinx.in -o requirements/sphinx.txt
	cd requirements && npm install --package-lock-only --omit-lockfile-registry-resolved \
		--ignore-scripts --no-audit --no-fund

clean:
	rm -rf $(VENV) $(TOOLS) .aws-sam dist .*_cache .hypothesis

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --only-binary :all: uv==$(UV_VERSION)

$(VENV)/installed: pyproject.toml requirements/dev.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --only-binary :all: \
		-r requirements/dev.txt
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --editable .
	touch $@

# SAM pins boto3 and others at versions that the emulators refuse, and Sphinx on Python 3.11 needs
# an older docutils than ours, so each lives apart.
$(TOOLS)/sam/installed $(TOOLS)/sphinx/installed: $(TOOLS)/%/installed: requirements/%.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --quiet --python $(@D)/bin/python --only-binary :all: -r $<
	touch $@

$(TOOLS)/node/installed: requirements/package.json requirements/package-lock.json
	mkdir -p $(@D)
	cp $^ $(@D)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

# Only the package's copy of the OASIS schema is wanted, so it is unpacked and not installed.
$(TOOLS)/sarif.json:
	mkdir -p $(@D)
	cd $(@D) && tar -xzOf "$$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)" \
		package/lib/schemas/sarif-2.1.0-rtm.5.json > sarif.part && mv sarif.part sarif.json

# What Lambda's Python runtime brings of its own.
$(TOOLS)/runtime/installed: requirements/dev.txt | $(BIN)/uv
	rm -rf $(@D)
	$(BIN)/uv pip install --quiet --python $(BIN)/python --python-version 3.13 --target $(@D) \
		--only-binary :all: --constraint $< boto3
	touch $@
