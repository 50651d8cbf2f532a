noinst_PROGRAMS += \
	benchmarks/runtime/runtime-benchmark \
	benchmarks/runtime/proton-worker \
	benchmarks/runtime/vkd3d-worker \
	benchmarks/runtime/vulkan-worker
benchmarks_runtime_runtime_benchmark_SOURCES = benchmarks/runtime/main.c benchmarks/runtime/rows.h

worker_sources = \
	benchmarks/runtime/rows.h \
	benchmarks/runtime/worker.c \
	benchmarks/runtime/worker.h \
	benchmarks/runtime/workload.c \
	benchmarks/runtime/workload.h
d3d12_worker_sources = \
	$(worker_sources) \
	benchmarks/runtime/d3d12/cases.c \
	benchmarks/runtime/d3d12/frames.c \
	benchmarks/runtime/d3d12/frames.h \
	benchmarks/runtime/d3d12/scene.c \
	benchmarks/runtime/d3d12/scene.h

# The compiler is linked in, so that every library under test gets the same bytecode.
benchmarks_runtime_vkd3d_worker_SOURCES = $(d3d12_worker_sources)
benchmarks_runtime_vkd3d_worker_LDADD = libcompiler.la

benchmarks_runtime_proton_worker_SOURCES = $(d3d12_worker_sources)
benchmarks_runtime_proton_worker_CPPFLAGS = $(AM_CPPFLAGS) -DVKD3D_PLATFORM_ABI
benchmarks_runtime_proton_worker_LDADD = libcompiler.la

benchmarks_runtime_vulkan_worker_SOURCES = \
	$(worker_sources) \
	benchmarks/runtime/vulkan/cases.c \
	benchmarks/runtime/vulkan/scene.c \
	benchmarks/runtime/vulkan/scene.h
benchmarks_runtime_vulkan_worker_LDADD = libcompiler.la
