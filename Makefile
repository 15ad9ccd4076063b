# A folder with models/ and spec/, which tests and benchmarks use where it exists.
export SIMBENCH_SHARED ?= $(abspath ../shared)
# Property tests draw the same cases each time.
export RAPID_SEED ?= 1
# A Python with MuJoCo 3.12 and PyTorch, for the reference values and the CPU benchmark.
PYTHON ?= python3
# make install puts the binary and the shells' completions under this.
PREFIX ?= $(HOME)/.local

# The binding of the CUDA driver: purego, or gorgonia, which needs a CUDA 12 toolkit in CUDA_HOME.
BINDING ?= purego
ifeq ($(BINDING),gorgonia)
CUDA_HOME ?= /usr/local/cuda
# conda keeps the headers under targets/.
toolkit := $(shell ls -d "$(CUDA_HOME)"/targets/*-linux 2>/dev/null | head -1 | grep . || echo "$(CUDA_HOME)")
ifeq ($(shell grep -s '^.define CUDA_VERSION 12' "$(toolkit)/include/cuda.h"),)
$(error BINDING=gorgonia needs the cuda.h of CUDA 12, and $(CUDA_HOME) has none; set CUDA_HOME to such a toolkit)
endif
export GOFLAGS := $(shell go env GOFLAGS) -tags=gorgonia
export CGO_CFLAGS := $(shell go env CGO_CFLAGS) -Wno-deprecated-declarations "-I$(toolkit)/include"
export CGO_LDFLAGS := $(shell go env CGO_LDFLAGS) "-L$(toolkit)/lib/stubs" "-L$(toolkit)/lib64/stubs"
else ifneq ($(BINDING),purego)
$(error BINDING is purego or gorgonia, not $(BINDING))
endif

revision := $(if $(wildcard .git),$(shell git describe --always --dirty --abbrev=40 --exclude='*'))
stamp := -X github.com/simbench/simbench/profiles.makeRevision=$(revision)
release = simbench-$(or $(if $(revision),$(shell git describe --tags --always --dirty)),unknown)-linux-$(shell go env GOARCH)

.PHONY: build run install dist test race lanes lint bench reference external-reference learn-reference sanitize

build:
	go build -buildvcs=auto -ldflags='$(stamp)' -o bin/simbench .

run: build
	bin/simbench

install: build
	install -D bin/simbench "$(DESTDIR)$(PREFIX)/bin/simbench"
	$(call completions,$(DESTDIR)$(PREFIX))

# The archive is laid out as make install lays out a prefix.
dist:
	rm -rf build/dist
	go build -buildvcs=auto -trimpath -ldflags='-s -w $(stamp)' -o build/dist/$(release)/bin/simbench .
	$(call completions,build/dist/$(release))
	cp -r README.md CHANGELOG.md $(wildcard LICENSE*) docs build/dist/$(release)
	tar -czf build/dist/$(release).tar.gz --owner=0 --group=0 --sort=name -C build/dist $(release)
	cd build/dist && sha256sum $(release).tar.gz > SHA256SUMS

# completions writes each shell's script under a prefix that has the binary.
define completions
	@cd "$(1)" && mkdir -p share/bash-completion/completions share/zsh/site-functions share/fish/vendor_completions.d && \
		bin/simbench completion bash > share/bash-completion/completions/simbench && \
		bin/simbench completion zsh > share/zsh/site-functions/_simbench && \
		bin/simbench completion fish > share/fish/vendor_completions.d/simbench.fish
endef

test:
	go test -timeout 30m ./...

# The tests in which goroutines meet. Halting makes a race in a child process fail its test.
race: export GORACE = halt_on_error=1 atexit_sleep_ms=0
race:
	go test -race ./profiles/... ./engine/history ./ui/console
	go test -race -run 'LiveView|Interrupt|StuckReader|Startup' ./engine
	go test -race -run 'TestCommands/^(faults|startup)$$' ./ui/cli

# The CPU runs a GPU's teams, lane by lane. MODELS=. takes every model.
MODELS ?= ^(ant|crowd|rigged_implicit|starfish)$$
lanes:
	SIMBENCH_LANES=1 go test -count 1 -timeout 30m -run 'StepAgrees/$(MODELS)/cpu|InPlace|SeveralWarps|HoweverItsLanes/^(rows-across|blocks)' ./cudasim/physics

LINTED ?= ./...
lint:
	golangci-lint run $(LINTED)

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
# It skips those that time, train to a mark, only compile, or misuse the driver on purpose.
sanitize:
	for tool in memcheck racecheck; do \
		SIMBENCH_GPU_ONLY=1 go test -count 1 -timeout 60m -skip 'EveryGPU|KnownDuration|FailuresName|AnotherGoroutine|Learns' \
			-exec "compute-sanitizer --tool $$tool --error-exitcode 1" ./cudasim/device ./cudasim/physics ./cudasim/tasks ./cudasim/learn \
			./cudasim/sensors/... ./cudasim/assets ./cudasim/render || exit; \
	done
