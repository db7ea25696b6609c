# Each target sets up what it needs in .venv. On Linux, TORCH=cpu takes the small CPU build of torch.

PYTHON ?= python3
BIN := .venv/bin
PAGES := static/built/explore.js
SOURCES := $(shell find static/* \( -name built -o -name node_modules -o -name api.d.ts -o -name compiled.ts \) -prune -o -print)
LOCALES := app/convscope/web/locales
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal
QUICK := tests/maths tests/js tests/engine/test_rules.py tests/released tests/network/test_capture.py tests/network/test_working.py \
	tests/web/test_activations.py tests/web/test_working.py tests/web/test_languages.py \
	tests/web/test_openapi.py tests/experiments/test_edits.py tests/browser/test_orientation.py

.PHONY: run watch test test-all quick vision lint bench screenshots messages openapi

run: .venv/.run .venv/.pulled $(PAGES)
	$(BIN)/convscope serve $(ARGS)

watch: .venv/.build
	$(BIN)/python hatch_build.py --watch

test: .venv/.dev $(PAGES)
	$(PYTEST) -m "not sweep" $(ARGS)

test-all: .venv/.dev $(PAGES)
	$(PYTEST) $(ARGS)

quick: .venv/.dev $(PAGES)
	$(PYTEST) $(QUICK) $(ARGS)

vision: .venv/.vision
	.venv/vision/bin/python -m pytest tests/vision tests/zoo/custom/test_hub.py $(ARGS)

lint: .venv/.dev $(PAGES) static/engine/api.d.ts
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npx biome ci --error-on-warnings
	npx tsc

bench: .venv/.dev $(PAGES) node_modules/.package-lock.json
	$(BIN)/python -m benchmarks.engine
	$(BIN)/python -m benchmarks.page
	$(BIN)/python -m benchmarks.pointer
	$(BIN)/python -m benchmarks.turning
	$(BIN)/python -m benchmarks.camera
	$(BIN)/python -m benchmarks.classroom
	$(BIN)/python -m benchmarks.data
	$(BIN)/python -m benchmarks.capture
	$(BIN)/python -m benchmarks.watching

screenshots: .venv/.dev $(PAGES)
	$(BIN)/convscope pull inception-v3
	$(BIN)/convscope pull mobilenet
	$(BIN)/python -m benchmarks.screenshots
	$(BIN)/python -m benchmarks.animation
	$(BIN)/python -m nbconvert --execute --inplace --ExecutePreprocessor.store_widget_state=False \
		--ExecutePreprocessor.record_timing=False docs/notebook.ipynb
	rm docs/mistakes.pdf

messages: .venv/.dev
	$(BIN)/pybabel --quiet extract --mapping-file babel.cfg --omit-header --add-location file \
		--sort-output --no-wrap --output-file $(LOCALES)/messages.pot .
	$(BIN)/pybabel --quiet update --input-file $(LOCALES)/messages.pot --locale zh_Hans --no-wrap \
		--no-fuzzy-matching --ignore-obsolete --omit-header --output-file $(LOCALES)/zh-Hans.po

openapi: .venv/.dev $(PAGES)
	$(BIN)/python -c 'import json; from convscope.web.app import create_app; \
		print(json.dumps(create_app().openapi(), indent=1))' > docs/openapi.json

.venv/.made:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "convscope needs Python 3.11 or later; name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
ifeq ($(TORCH),cpu)
	$(INSTALL) uv
	$(BIN)/uv pip install --python $(BIN)/python --torch-backend cpu --constraint constraints.txt torch
endif
	touch $@

.venv/.run: pyproject.toml constraints.txt | .venv/.made
	$(INSTALL) --editable .
	touch $@

# This is tried once, and the site works without it.
.venv/.pulled: | .venv/.run
	$(BIN)/convscope pull mobilenet || echo "Going on without MobileNetV2. To try again: $(BIN)/convscope pull mobilenet"
	touch $@

.venv/.dev: pyproject.toml constraints.txt | .venv/.made
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/.run

.venv/.build: constraints.txt | .venv/.made
	$(INSTALL) hatchling deno
	touch $@

.venv/.vision: .ci/vision.txt pyproject.toml constraints.txt | .venv/.made
	$(PYTHON) -m venv .venv/vision
	grep -v '^torch==' constraints.txt > .venv/vision/constraints.txt
	.venv/vision/bin/python -m pip install --constraint .venv/vision/constraints.txt \
		--requirement .ci/vision.txt --editable '.[hub]'
	.venv/vision/bin/python -c 'import timm, torchvision'
	touch $@

$(PAGES): $(SOURCES)
	$(MAKE) .venv/.build
	$(BIN)/python hatch_build.py

node_modules/.package-lock.json: package-lock.json
	npm ci

static/engine/api.d.ts: docs/openapi.json .ci/api-types.js node_modules/.package-lock.json
	node .ci/api-types.js
