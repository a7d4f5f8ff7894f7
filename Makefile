PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
UV_VERSION := 0.13.15

export UV_PYTHON_DOWNLOADS := never
export PIP_DISABLE_PIP_VERSION_CHECK := 1
export AWS_EC2_METADATA_DISABLED := true
export HF_HUB_DISABLE_TELEMETRY := 1
export ORT_DISABLE_TELEMETRY := 1
export SAM_CLI_TELEMETRY := 0

.PHONY: setup test test-live bench lint format demo lock clean

setup: $(VENV)/installed  ## Install the pinned tools, and download the embedded judge's model
	$(BIN)/c7score model

test: setup lint  ## Everything that CI runs
	$(BIN)/pytest -n 2 --dist loadgroup

test-live: setup  ## Call the real services, with the keys in your environment or .env
	$(BIN)/pytest --confcutdir tests/live -o addopts=-ra tests/live

bench: setup  ## Measure speed against the targets in docs/speed.md
	$(BIN)/python -m tests.benchmarks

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

clean:
	rm -rf $(VENV) .aws-sam dist .*_cache .hypothesis

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --only-binary :all: uv==$(UV_VERSION)

$(VENV)/installed: pyproject.toml requirements/dev.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --only-binary :all: \
		-r requirements/dev.txt
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --editable .
	touch $@
