# Every target sets up what it needs in .venv, from the pinned versions in requirements/.
PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
unexport PYTHONDONTWRITEBYTECODE  # or each process that a test starts would compile the project anew

.PHONY: demo install test check docs fast plain wheel pins

demo: install
	$(BIN)/arena demo --bots champion,planner,banker,landlord $(ARGS)

install: .venv/.base

test: .venv/.dev
	@$(MAKE) --no-print-directory node_modules/.installed || echo "Without npm, the accessibility test will skip."
	ARENA_PLAIN=$${ARENA_PLAIN:-1} $(BIN)/pytest -n auto --dist worksteal $(ARGS)

check: .venv/.dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome ci .

# Rewrites the manual's generated tables.
docs: .venv/.dev
	ARENA_PLAIN=1 UPDATE_DOCS=1 $(BIN)/pytest -q $$(grep -rl --include='test_*.py' assert_current tests)

# Compiles the engine into build/compiled/, which needs a C compiler. It is used until the source changes.
fast: .venv/.dev
	$(BIN)/python -m mypyc_build

plain: install
	$(BIN)/python -m mypyc_build --undo

# Builds the compiled wheel for this platform and this Python, into dist/.
wheel: install
	HATCH_BUILD_HOOKS_ENABLE=1 $(BIN)/uv build --wheel --python $(BIN)/python --build-constraints requirements/dev.txt $(ARGS)

pins: .venv/.dev
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev -o requirements/dev.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -c requirements/dev.txt -o requirements/base.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name it: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

# uv is many times quicker. pip is the fallback, for an index that only pip is set up to reach.
.venv/.base .venv/.dev: .venv/.%: requirements/%.txt pyproject.toml | $(BIN)/python
	@echo "Installing requirements/$*.txt into .venv ..."
	$(PIP_INSTALL) -c requirements/dev.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r $< -e . || $(PIP_INSTALL) -r $< -e .
	@touch $@

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund
	@touch $@
