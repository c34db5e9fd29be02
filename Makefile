PYTHON ?= python3
BIN := .venv/bin
# The short summary keeps the names of the failed tests at the end of a long log.
PYTEST := $(BIN)/pytest -q -n auto --dist worksteal --force-short-summary

.PHONY: run test test-long lint bench train challenge championship compat

run: .venv/.run
	$(BIN)/arena run configs/demo.yaml

test: .venv/.dev
	$(PYTEST) -m "not long"

test-long: .venv/.dev
	$(PYTEST) -m long

lint: .venv/.dev .venv/typescript
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	.venv/typescript/node_modules/.bin/tsc

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ONLY)

train: .venv/.dev
	$(BIN)/python -m training --seed 1

challenge: .venv/.dev
	$(BIN)/python -m training.challenge $(BOTS)

championship: .venv/.run
	$(BIN)/arena run configs/championship.yaml
	$(BIN)/arena standings results/championship --format markdown > results/championship.md

compat:
	$(PYTHON) tests/compat.py $(ONLY)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
	  "Arena needs Python 3.11 or later, not %d.%d. Try: make PYTHON=python3.11" % sys.version_info[:2])'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/.run

.venv/typescript: | $(BIN)/python
	npm install --silent --prefix $@.part --no-package-lock typescript@5.9
	mv $@.part $@
