PYTHON ?= python3
BIN := .venv/bin

# Three workers keep two cores busy, since tests also wait.
PYTEST := env -u PYTHONDONTWRITEBYTECODE $(BIN)/pytest -n 3 --dist worksteal

.PHONY: demo test test-thorough lint lint-js install

demo: .venv/.product
	$(BIN)/annotator demo

install: .venv/.product

test: .venv/.tools
	$(PYTEST) -m "not thorough"

test-thorough: .venv/.tools
	$(PYTEST) -m thorough

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs Node. It checks every JavaScript file but those of release 1, which biome.json lists.
lint-js:
	npx --yes @biomejs/biome@2.6.11 ci --error-on-warnings --colors=off

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev,postgresql]'
	touch $@ .venv/.product
