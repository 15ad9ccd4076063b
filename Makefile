# go-nvml's bindings call deprecated functions, and would print pages of warnings.
export CGO_CFLAGS ?= -O2 -g -Wno-deprecated-declarations
# A folder with models/ and spec/, which tests and benchmarks use where it exists.
export SIMBENCH_SHARED ?= $(abspath ../shared)
# Property tests draw the same cases each time.
export RAPID_SEED ?= 1
# A Python with MuJoCo 3.12 and PyTorch, for the reference values and the CPU benchmark.
PYTHON ?= python3

.PHONY: build run test lanes lint bench reference external-reference learn-reference sanitize

build:
	go build -buildvcs=auto -o bin/simbench .

run: build
	bin/simbench

test:
	go test -timeout 30m ./...

# The CPU runs a GPU's teams, lane by lane. MODELS=. takes every model.
MODELS ?= ^(ant|crowd|rigged_implicit|terrain)$$
lanes:
	SIMBENCH_LANES=1 go test -count 1 -timeout 30m -run 'StepAgrees/$(MODELS)/cpu' ./cudasim/physics

lint:
	golangci-lint run

bench: build
	go build -o bin/bench ./engine/bench
	bin/bench -simbench bin/simbench -shared "$(SIMBENCH_SHARED)" -python "$(PYTHON)"

reference:
	$(PYTHON) cudasim/testdata/reference.py own
	$(PYTHON) cudasim/mjcf/testdata/fields.py cudasim/mjcf/testdata/fields.json.gz cudasim/mjcf/testdata/models/*.xml cudasim/tasks/builtin/*.xml
	$(PYTHON) cudasim/testdata/collision_reference.py
	$(PYTHON) cudasim/testdata/edited_reference.py
	$(PYTHON) cudasim/testdata/sensor_reference.py
	$(PYTHON) cudasim/assets/testdata/yard.py
	$(PYTHON) cudasim/render/testdata/gallery.py

external-reference:
	$(PYTHON) cudasim/testdata/reference.py external "$(SIMBENCH_SHARED)/models" build/reference
	$(PYTHON) cudasim/mjcf/testdata/fields.py build/reference/fields.json.gz "$(SIMBENCH_SHARED)/models" cudasim/testdata/models

learn-reference:
	$(PYTHON) cudasim/learn/testdata/ppo_reference.py

# A team of one hides races, so the GPU tests also run under both of these tools.
sanitize:
	for tool in memcheck racecheck; do \
		SIMBENCH_GPU_ONLY=1 go test -count 1 -timeout 60m -skip 'EveryGPU|KnownDuration|FailuresName|Learns' \
			-exec "compute-sanitizer --tool $$tool --error-exitcode 1" ./cudasim/device ./cudasim/physics ./cudasim/tasks ./cudasim/learn \
			./cudasim/sensors/... ./cudasim/assets ./cudasim/render || exit; \
	done
