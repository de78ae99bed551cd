BIN := .venv/bin

help: ## List these targets
	@grep -h '##' Makefile | grep -v grep | sed 's/:.*##/\t/'

test: .venv/ready ## Run the tests, setting up .venv first
	$(BIN)/pytest -q

lint: .venv/ready ## Run ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/ready ## Format the code and sort its imports
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

.venv/ready: pyproject.toml
	python3 -m venv .venv
	$(BIN)/pip install --quiet --no-compile --editable ".[dev]"
	touch $@

.PHONY: help test lint format
