STUDY ?= demo
PYTHON ?= python3
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --disable-pip-version-check --quiet -c requirements.lock -e
QUICK = not (slow or browser or real_data)

.PHONY: figures lab test test-all lint notebooks benchmarks lock

figures: .venv/installed  ## every table and figure of STUDY, and its report
	$(BIN)/tweetvote run "$(STUDY)"

lab: .venv/installed-lab  ## the notebooks in JupyterLab
	$(BIN)/jupyter lab notebooks

test: .venv/installed-test
	$(BIN)/pytest -n auto -m "$(QUICK)"

test-all: test  ## adds the slow tests, and those that need Chromium, Dask or real data
	$(BIN)/pytest -n auto -m "not ($(QUICK))"

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: .venv/installed  ## after editing notebooks/source/
	$(BIN)/python notebooks/build.py --no-run
	$(BIN)/tweetvote run demo
	$(BIN)/python notebooks/build.py

benchmarks: .venv/installed-bench
	$(BIN)/python benchmarks/run.py

lock:  ## after editing the dependencies in pyproject.toml; needs uv
	uv pip compile pyproject.toml --extra lab --extra test --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o requirements.lock

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/python
	@echo "Installing into .venv, which takes a minute or two"
	$(INSTALL) .
	touch $@

.venv/installed-%: pyproject.toml requirements.lock | $(BIN)/python
	@echo "Installing into .venv, which takes a minute or two"
	$(INSTALL) ".[$*]"
	touch .venv/installed $@
