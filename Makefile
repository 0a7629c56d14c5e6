PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: book book-full pdf test test-site notebooks benchmark

book: $(READY)  ## Train the paper's networks, run the notebooks, write _build/html/index.html
	$(BIN)/dualpath book

book-full: $(READY)  ## Retrain the long studies too, and rewrite results/
	$(BIN)/dualpath results
	$(BIN)/dualpath book

pdf: $(READY)  ## Write _build/dualpath.pdf (needs Chromium or Chrome)
	$(BIN)/dualpath book --pdf

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --nbval --nbval-current-env -n 2 --dist loadfile --ignore tests/site

test-site: $(READY)  ## Check the built book in a browser (after `make book`; needs Chromium or Chrome)
	$(BIN)/pytest tests/site

notebooks: $(READY)  ## Rewrite the outputs stored in notebooks/
	$(BIN)/dualpath book --refresh

benchmark: $(READY)
	$(BIN)/python benchmarks/run.py

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@
