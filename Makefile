.PHONY: help install test test-models lint format lock bench
.DEFAULT_GOAL := help

PYTHON ?= python3
UV := .venv/bin/uv
# hnswlib is compiled on install. Without this it only runs on processors like the builder's.
export HNSWLIB_NO_NATIVE = 1

help:
	@grep -hE '^[a-z-]+:.* ## ' $(MAKEFILE_LIST) | sed -E 's/:.* ## /\t/' | expand -t 16

install: .venv/installed ## Build .venv from the lock file. Needs Python 3.11+ and a C++ compiler

$(UV):
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet uv

# Python and Numba compile their code here, once, so that no later command waits for that.
.venv/installed: pyproject.toml requirements/dev.txt | $(UV)
	$(UV) pip install --quiet --compile-bytecode --python .venv -r requirements/dev.txt --editable .
	.venv/bin/python -m compileall -q stream
	.venv/bin/python -m samejob.warm_up
	touch $@

.venv-models/installed: pyproject.toml requirements/models.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python .venv .venv-models
	$(UV) pip install --quiet --python .venv-models -r requirements/models.txt --editable .
	touch $@

test: install ## Run the tests, on a real Kafka, Redis and Chromium
	.venv/bin/python -m pytest

test-models: .venv-models/installed ## Run the tests that need torch, in .venv-models (several GB)
	.venv-models/bin/python -m pytest -m models

lint: install ## Run ruff on all code and mypy on the source
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

format: install ## Format all code
	.venv/bin/ruff check --fix --select I
	.venv/bin/ruff format

COMPILE := $(UV) pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command 'make lock'

lock: | $(UV) ## Write requirements/ from pyproject.toml
	$(COMPILE) --extra lab --extra models --group dev -o requirements/models.txt
	$(COMPILE) --extra lab --group dev -c requirements/models.txt -o requirements/dev.txt
	$(COMPILE) -c requirements/models.txt -o requirements/run.txt

bench: install ## Time `scan` beside datasketch and rensa: make bench POSTINGS=FILE
	$(UV) pip install --quiet --compile-bytecode --python .venv --group peers
	.venv/bin/python -m benchmarks.scan $(POSTINGS)

include infra/services.mk
