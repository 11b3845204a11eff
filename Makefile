# CleverCSV and lincs have no wheel for a later Python than the one in .python-version.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
VENV := .venv
BIN := $(VENV)/bin

.PHONY: run test lint wheel-check benchmark

run: $(VENV)/.run
	$(BIN)/ncs app $(OPTIONS)

test: $(VENV)/.dev
	$(BIN)/python -c "import ncs_core.learning; ncs_core.learning.warm_up()"
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: $(VENV)/.dev
	$(BIN)/python -m tests.installed

benchmark: $(VENV)/.dev
	$(BIN)/python -m benchmarks --write $(NAMES)

$(VENV)/.run: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

# lincs has no wheel for some platforms. The tests that need it then skip, and say so.
$(VENV)/.dev: $(VENV)/.run
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev,cluster,sklearn]'
	-$(BIN)/python -m pip install --quiet --disable-pip-version-check --only-binary lincs --editable '.[peer]'
	touch $@
