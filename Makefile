PYTHON ?= python3
RUN := PATH="$(CURDIR)/.venv/bin:$$PATH"
PYTEST := $(RUN) python -m pytest -n 2
OF_THE_SITE := tests/site tests/publishing

.PHONY: book test test-exhaustive test-code test-package test-site test-notebooks lint \
	freeze verify afresh bench preview chapter slides published setup setup-bench \
	setup-marking clean

book: setup  ## Build both editions into _site/
	@$(RUN) python publishing book

test: verify book setup-marking  ## Test the code, the build and the built book
	$(PYTEST) --dist loadfile -m "not exhaustive"

test-exhaustive: book setup-marking  ## Run the long sweeps and the notebooks
	$(PYTEST) --dist load --maxschedchunk 1 -m exhaustive

test-code: setup  ## Test the code alone, quickly, without building
	$(PYTEST) --dist loadfile -m "not slow and not exhaustive" $(OF_THE_SITE:%=--ignore %)

test-package: setup  ## Every test that needs no built book
	$(PYTEST) --dist loadfile $(OF_THE_SITE:%=--ignore %)

test-site: book setup-marking  ## All the others
	$(PYTEST) --dist loadfile $(OF_THE_SITE)

test-notebooks: book  ## Run every notebook, maybe with READER=/path/to/python
	ADBOOK_READER="$(READER)" $(PYTEST) tests/site/test_notebooks.py -k notebook_runs

freeze: setup  ## Time and run again what is stale in _freeze/
	@$(RUN) python publishing freeze

verify: setup  ## Fail if anything in _freeze/ is stale
	@$(RUN) python publishing verify

afresh: setup-bench  ## Run every benchmark and chapter, and compare with _freeze/
	@$(RUN) python publishing afresh

lint: setup
	$(RUN) ruff check .
	$(RUN) ruff format --check code publishing tests
	$(RUN) mypy

setup-bench: setup  ## Add the optional libraries that benchmarks compare with
	@$(RUN) python -m pip install --quiet -r requirements-bench.txt || \
		echo "requirements-bench.txt could not be installed: its rows will be marked as missing."

setup-marking: setup  ## Add nbgrader, in an environment of its own
	@$(PYTHON) publishing setup-marking

bench: setup-bench  ## Replace the timings: all the benchmarks, or NAME="one two"
	@$(RUN) python publishing bench $(NAME)

preview: setup  ## Serve one edition and follow edits: EDITION=fr or en
	@$(RUN) python publishing preview $(EDITION)

chapter: setup  ## Check and render one chapter: NAME=torch [EDITION=en]
	@$(RUN) python publishing chapter "$(NAME)" $(EDITION)

slides: setup  ## Check and render one chapter's slides: NAME=torch [EDITION=en]
	@$(RUN) python publishing slides "$(NAME)" $(EDITION)

published: book  ## Add the site's new addresses to published.txt
	@$(RUN) python publishing published

setup:
	@command -v $(PYTHON) >/dev/null || { echo "$(PYTHON) is missing: install Python 3.11, 3.12 or 3.13, or run make PYTHON=/path/to/python."; exit 1; }
	@$(PYTHON) publishing setup

clean:  ## Forget the built book. _freeze/ stays.
	rm -rf _site _build .cache .quarto
