PYTHON ?= python3
VENV ?= .venv
LOG = $(VENV)/install.log
# pip's output goes to the log, and is shown only if it fails.
install = @echo "Installing $(1) into $(VENV). This can take a few minutes; pip's output is in $(LOG)."; \
	"$(VENV)/bin/python" -m pip install --constraint requirements.txt $(2) >"$(LOG)" 2>&1 \
	|| { tail -n 15 "$(LOG)"; echo "The installation failed. See $(LOG) and docs/install.md."; exit 1; }
# A comma written inside a call would end its argument, so these are variables.
REPORT_EXTRAS = editor,neural
TEST_EXTRAS = cluster,dev,editor,neural
# Only the reference engine needs a C compiler. Without one, its tests are skipped.
REFERENCE = $(if $(shell command -v cc),pyTsetlinMachine)

# The studies of the committed report: the folders of params/ that also stand in outputs/report/.
STUDIES = $(filter $(notdir $(wildcard outputs/report/*)),$(notdir $(wildcard params/*/*)))

.PHONY: report results test lint lab

# Run the quickstart study into outputs/quickstart/.
report: $(VENV)/.for-report
	@echo "Running every notebook on the bundled sample. The first run takes a few minutes; later ones reuse its fits."
	@"$(VENV)/bin/clausewise" run

# Rebuild the committed report from the real corpora. It takes hours, and resumes if stopped.
results: $(VENV)/.for-report
	for study in $(STUDIES); do rm -rf outputs/report/$$study; \
		"$(VENV)/bin/clausewise" run $$study --output outputs/report/$$study \
		$$(test -e params/*/$$study/02_tm_sweep.yaml && echo --set save_models=false) || exit; done
	"$(VENV)/bin/python" tools/report/front_page.py outputs/report
	"$(VENV)/bin/python" tools/fill_tables.py

# Run the tests and check the notebooks. A notebook's cells share a kernel, hence loadfile.
# Without reordering, the slow notebooks start first.
test: $(VENV)/.for-test
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 "$(VENV)/bin/pytest" -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder -ra

lint: $(VENV)/.for-test
	"$(VENV)/bin/ruff" check
	"$(VENV)/bin/ruff" format --check
	"$(VENV)/bin/mypy"

# Open the notebooks.
lab: $(VENV)/.for-report
	$(call install,JupyterLab,jupyterlab)
	"$(VENV)/bin/jupyter" lab notebooks

$(VENV)/bin/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))' \
		|| { echo "clausewise needs Python 3.11 to 3.13. Name one, as in: make PYTHON=python3.13"; exit 1; }
	@echo "Creating the virtual environment $(VENV)."
	@$(PYTHON) -m venv "$(VENV)" || { rm -f "$@"; exit 1; }

$(VENV)/.for-report: pyproject.toml requirements.txt | $(VENV)/bin/python
	$(call install,clausewise and torch,--editable '.[$(REPORT_EXTRAS)]')
	@touch $@

$(VENV)/.for-test: pyproject.toml requirements.txt | $(VENV)/bin/python
	$(call install,clausewise and its test tools,--editable '.[$(TEST_EXTRAS)]' $(REFERENCE))
	@touch $@ $(VENV)/.for-report
