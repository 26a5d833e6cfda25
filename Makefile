PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
TORCH := torch==2.13.0

.PHONY: run test lint install claude-code

run: $(INSTALLED)
	$(BIN)/credence pipeline $(ARGS)

test: $(INSTALLED) $(if $(shell command -v npm),claude-code)
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadgroup $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

# One test drives the real client, against a mock of its API.
claude-code: .venv/claude-code/node_modules/.bin/claude

.venv/claude-code/node_modules/.bin/claude: | $(INSTALLED)
	npm install --silent --no-audit --no-fund --prefix .venv/claude-code @anthropic-ai/claude-code@2.1.358

# PyPI's torch for Linux brings gigabytes of CUDA. Without a GPU, take a CPU build: one that pip
# already knows of (PIP_FIND_LINKS, a mirror), or else the one on PyTorch's own index.
$(INSTALLED): pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "Credence needs Python 3.11+: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	if [ "$$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then \
		$(BIN)/pip install -q '$(TORCH)+cpu' 2>/dev/null || \
		$(BIN)/pip install -q '$(TORCH)' --index-url https://download.pytorch.org/whl/cpu; \
	fi
	$(BIN)/pip install -q -e '.[train,api,dev]'
	touch $@
