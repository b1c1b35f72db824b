# Every target makes .venv if it is missing, and installs what it needs there. Only Python 3.11 or later is assumed.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint bench soak fuzz serve

demo: .venv/has-core
	$(BIN)/deckodds run example:match_the_dealer
	@echo
	$(BIN)/deckodds run example:pocket_pairs
	@echo
	$(BIN)/deckodds run example:same_hand
	@echo
	$(BIN)/deckodds run example:same_hand --method simulate --trials 10000000 --seed 1 --convergence

test: .venv/has-dev
	$(BIN)/python -m pytest -q -rs -n 2 --dist loadfile $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ARGS)

soak: .venv/has-dev
	$(BIN)/python -m tests.soak $(ARGS)

fuzz: .venv/has-dev
	$(BIN)/python -m tests.fuzz $(ARGS)

serve: .venv/has-web
	$(BIN)/deckodds serve $(ARGS)

.venv/pyvenv.cfg:
	$(PYTHON) -c "import sys; sys.exit('deckodds needs Python 3.11 or later: try make PYTHON=python3.11' * (sys.version_info < (3, 11)) or 0)"
	$(PYTHON) -m venv .venv

# .venv/has-EXTRA marks that the package is installed with that extra, or for "core" with none.
.venv/has-%: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".$(if $(filter core,$*),,[$*])"
	$(BIN)/python -m compileall -q src
	@touch $@
