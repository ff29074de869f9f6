PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint setup

demo: setup
	$(BIN)/esbi demo

test: setup $(if $(shell command -v npm),node_modules)
	$(BIN)/pytest -q -n auto

lint: .venv/installed node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# An editable install leaves the sources uncompiled, which slows every start.
setup: .venv/installed
	$(BIN)/python -m compileall -q esbi
	$(BIN)/esbi setup

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[test]"
	touch $@

# Only to check the browser's page, which itself needs no build.
node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund --silent
	touch $@
