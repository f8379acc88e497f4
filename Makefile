PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# In a container the only user may be root, and Jupyter then refuses to start.
AS_ROOT := $(if $(filter 0,$(shell id -u)),--allow-root)
# Notebook kernels and Sphinx start "python" by name.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book lab test test-site test-library lint chapters bench bench-all papers

book: $(READY)
	$(BIN)/jupyter-book build . --all --warningiserror --keep-going --quiet
	@echo "Open $(CURDIR)/_build/html/index.html"

lab: $(READY)
	@echo "Choose Run > Run All Cells in a chapter to start its figures."
	$(BIN)/jupyter lab book/index.ipynb --ServerApp.root_dir=. $(AS_ROOT)

test: lint
	$(MAKE) -j2 test-site test-library

SITE_TESTS := tests/book/test_pages.py tests/book/test_figures.py tests/explorers rcwidgets/explorers
# These share the explorers' cached experiments, and must compute as the site build did.
test-site: book
	$(BIN)/pytest $(SITE_TESTS)

# One BLAS thread leaves a core for the site, and shows that results do not depend on the count.
test-library: export OPENBLAS_NUM_THREADS := 1
test-library: $(READY)
	$(BIN)/pytest $(addprefix --ignore=,$(SITE_TESTS))
	$(BIN)/pytest --nbval --nbval-current-env -W default book

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

chapters: $(READY)
	$(BIN)/python tools/refresh_chapters.py

bench: $(READY)
	$(BIN)/python -m pip install --quiet -r requirements.txt -e ".[bench]"
	$(BIN)/python benchmarks/speed.py

run = set -e; for name in $(1); do $(BIN)/python benchmarks/$$name.py; done

bench-all: bench book
	$(call run,scaling sliders page_load accuracy measured_series cold_start)

papers: $(READY)
	$(call run,cold_start_paper tcrc tcrc_tables)
	$(call run,barkley_speed barkley_accuracy barkley_pictures barkley_studies)

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@
