PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint lint-js install

demo: .venv/.product
	$(BIN)/annotator demo

install: .venv/.product

test: .venv/.tools
	$(BIN)/pytest -n auto --maxprocesses 4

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
