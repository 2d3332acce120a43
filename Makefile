PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: install run run-news up test lint bench model constraints

install: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Makeready needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(PIP) --editable '.[news]'
	@touch $@

.venv/.developing: .venv/.installed
	$(PIP) --editable '.[news,dev,bench]'
	@touch $@

# With your own files: make run TEMPLATES=folder USAGE=counts.csv REQUEST=request.json
run: install
	@$(BIN)/makeready demo $(if $(TEMPLATES),"$$TEMPLATES") $(if $(USAGE),--usage "$$USAGE") $(if $(REQUEST),--request "$$REQUEST")

run-news: install
	@$(BIN)/makeready news demo

up: install
	@exec $(BIN)/makeready up

# Redis, MinIO and promtool are installed by the tests that need them. One file: make test TESTS=tests/core
test: .venv/.developing
	$(BIN)/python -m tests.support.browser
	$(BIN)/pytest $(or $(TESTS),--numprocesses 2 --dist loadfile)

lint: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Some of them: make bench ONLY="service similarity"
bench: .venv/.developing
	$(BIN)/python -m benchmarks $(ONLY)

# Trains the shipped model again, from the seeded generator.
model: install
	$(BIN)/python -m core.gmn.pretraining

# Pins what is installed now. The CPU suffix of torch is dropped, so that any build of that version will do,
# and soupsieve is left free, because its latest releases refuse Debian 12's Python 3.11.2.
constraints:
	$(BIN)/python -m pip freeze --exclude-editable --exclude soupsieve | sed 's/+cpu$$//' > constraints.txt
