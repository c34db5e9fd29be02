PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench train championship

run: .venv/.run
	$(BIN)/arena run configs/demo.yaml

test: .venv/.dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ONLY)

train: .venv/.dev
	$(BIN)/python -m training --seed 1

championship: .venv/.run
	$(BIN)/arena run configs/championship.yaml
	$(BIN)/arena standings results/championship --format markdown > results/championship.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/.run
