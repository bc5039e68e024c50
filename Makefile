# `make demo` and `make test` do all the set-up. They need make, and either uv or python3 with pip.

UV := $(shell uv --version >/dev/null 2>&1 && echo uv || echo .tools/bin/uv)
BIN := .venv/bin
ARGS ?=

.PHONY: demo test lint test-without-rasa reference research pins

demo: .venv/.base
	@$(BIN)/rasa-ssa demo $(ARGS)

test: .venv/.dev
	$(BIN)/pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Everything but Rasa and training, on a current Python.
test-without-rasa: .venv-3.12/.dev
	.venv-3.12/bin/pytest $(ARGS)

# docs/reference.md, from the commands' help and the settings classes.
reference: .venv/.base
	$(BIN)/python -m docs.write_reference

# What recipes/ and benchmarks/ need.
research: .venv/.dev
	$(UV) pip install --python .venv -c constraints/py310.txt --group research

# Rasa pins tensorflow-io-gcs-filesystem itself, to another version on Windows.
pins: | uv
	$(UV) pip compile -q pyproject.toml --python-version 3.10 --extra train --extra llm --group dev --group research \
		--no-header --no-annotate --no-emit-package tensorflow-io-gcs-filesystem -o constraints/py310.txt
	$(UV) pip compile -q pyproject.toml --python-version 3.12 --extra llm --group dev \
		--no-header --no-annotate -o constraints/py312.txt

.venv/.base: pyproject.toml constraints/py310.txt | uv
	$(UV) venv --quiet --allow-existing --python 3.10 .venv
	$(UV) pip install --quiet --python .venv -c constraints/py310.txt -e .
	@touch $@

.venv/.dev: .venv/.base
	$(UV) pip install --quiet --python .venv -c constraints/py310.txt -e '.[llm,train]' --group dev
	@touch $@

# pyenv's shims follow .python-version, and would hide 3.12 from uv.
.venv-3.12/.dev: pyproject.toml constraints/py312.txt | uv
	PYENV_VERSION=3.12 $(UV) venv --quiet --allow-existing --python 3.12 .venv-3.12
	$(UV) pip install --quiet --python .venv-3.12 -c constraints/py312.txt -e '.[llm]' --group dev
	@touch $@

.PHONY: uv
uv:
	@$(UV) --version >/dev/null 2>&1 || python3 -m pip install --quiet --target .tools uv
