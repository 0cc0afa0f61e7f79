PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test test-oldest lint wheel-check

run: $(VENV)/installed
	$(BIN)/threshold-tuner serve $(FILE) $(ARGS)

test: $(VENV)/dev-installed
	$(BIN)/python -m pytest -n auto --maxprocesses 4

lint: $(VENV)/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-oldest: $(VENV)/dev-installed
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(VENV)/oldest
	$(BIN)/uv pip install --quiet --python $(VENV)/oldest --resolution lowest-direct --requirement requirements.txt --editable .
	$(BIN)/uv pip install --quiet --python $(VENV)/oldest --requirement tests/requirements.txt
	$(VENV)/oldest/bin/python -m pytest -n auto --maxprocesses 4

wheel-check: $(VENV)/dev-installed
	$(BIN)/python tests/check_wheel.py

$(VENV)/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/dev-installed: $(VENV)/installed tests/requirements.txt
	$(BIN)/python -m pip install --quiet --requirement tests/requirements.txt
	touch $@
