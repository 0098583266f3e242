PYTHON ?= python3

.PHONY: sdks
sdks: target/python/current/installed target/python/legacy/installed

target/python/%/installed: tests/peers/requirements-%.txt
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@
