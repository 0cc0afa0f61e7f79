PYTHON ?= python3

.PHONY: run test test-oldest lint wheel-check

run test test-oldest lint wheel-check:
	$(PYTHON) tasks.py $@ $(FILE) $(ARGS)
