PYTHON ?= python3
VENV ?= .venv
INSTALL = "$(VENV)/bin/python" -m pip install --quiet --disable-pip-version-check --constraint requirements.txt
REFERENCE = $(if $(shell command -v cc),pyTsetlinMachine)

RESULTS = "$(VENV)/bin/clausewise" run --output outputs/report/

.PHONY: report results test lint lab

# Run the quickstart study into outputs/quickstart/.
report: $(VENV)/.for-report
	"$(VENV)/bin/clausewise" run

# Rebuild the committed report from the real corpora. It takes hours, and resumes if stopped.
results: $(VENV)/.for-report
	for study in mr r8 r52 trec sst2-rules; do $(RESULTS)$$study $$study --set save_models=false || exit; done
	for corpus in mr r8 r52 trec sst2; do $(RESULTS)search-$$corpus search --set dataset=$$corpus || exit; done
	for corpus in mr r8 r52 trec; do for study in reproduce-$$corpus $$corpus-baselines; do \
		$(RESULTS)$$study $$study || exit; done; done
	for study in sst2 sst2-distilbert; do $(RESULTS)$$study $$study || exit; done
	"$(VENV)/bin/python" outputs/report/front_page.py outputs/report

# Run the tests and check the notebooks. A notebook's cells share a kernel, hence loadfile.
test: $(VENV)/.for-test
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 "$(VENV)/bin/pytest" -n auto --maxprocesses 4 --dist loadfile -ra

lint: $(VENV)/.for-test
	"$(VENV)/bin/ruff" check
	"$(VENV)/bin/ruff" format --check
	"$(VENV)/bin/mypy"

# Open the notebooks.
lab: $(VENV)/.for-report
	$(INSTALL) jupyterlab
	"$(VENV)/bin/jupyter" lab notebooks

$(VENV)/bin/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv "$(VENV)"

$(VENV)/.for-report: pyproject.toml requirements.txt | $(VENV)/bin/python
	@echo "Installing into $(VENV). The first time, this takes a few minutes."
	$(INSTALL) --editable '.[neural]'
	@touch $@

# Only the reference engine needs a C compiler. Without one, its tests are skipped.
$(VENV)/.for-test: pyproject.toml requirements.txt | $(VENV)/bin/python
	@echo "Installing into $(VENV). The first time, this takes a few minutes."
	$(INSTALL) --editable '.[cluster,dev,neural]' $(REFERENCE)
	@touch $@ $(VENV)/.for-report
