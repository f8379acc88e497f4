PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# In a container the only user may be root, and Jupyter then refuses to start.
AS_ROOT := $(if $(filter 0,$(shell id -u)),--allow-root)
# Notebook kernels and Sphinx start "python" by name.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book lab test test-all test-library test-figures test-pages lint chapters bench bench-all papers

book: $(READY)
	$(BIN)/jupyter-book build . --all --warningiserror --keep-going --quiet
	@echo "Open $(CURDIR)/_build/html/index.html"

lab: $(READY)
	@echo "Choose Run > Run All Cells in a chapter to start its figures."
	$(BIN)/jupyter lab book/index.ipynb --ServerApp.root_dir=. $(AS_ROOT)

# Long repeats: mostly of chapters that the site build executes and compares anyway.
SKIP := -m "not slow" --ignore-glob="book/0[6-9]-*" --ignore-glob="book/1[01]-*"
# These share the explorers' cached experiments.
FIGURE_TESTS := tests/book/test_figures.py tests/explorers rcwidgets/explorers
PAGE_TESTS := tests/book/test_pages.py

# BLAS's threads wait for each other by spinning, which is ruinous beside another job.
test: $(READY)
	OPENBLAS_NUM_THREADS=1 $(MAKE) -j2 book lint test-library test-figures test-pages

test-all:
	$(MAKE) test SKIP=

test-library: $(READY)
	$(BIN)/pytest $(SKIP) $(addprefix --ignore=,$(FIGURE_TESTS) $(PAGE_TESTS))
	$(BIN)/pytest $(SKIP) --nbval --nbval-current-env -W default book

test-figures: book
	$(BIN)/pytest $(FIGURE_TESTS)

test-pages: book
	$(BIN)/pytest $(SKIP) $(PAGE_TESTS)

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
