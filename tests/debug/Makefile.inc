vulkan_test_programs += tests/debug/layer
tests_debug_layer_SOURCES = \
	tests/debug/bindings.c \
	tests/debug/bounds.c \
	tests/debug/counters.c \
	tests/debug/guids.c \
	tests/debug/info_queue.c \
	tests/debug/lifetimes.c \
	tests/debug/messages.c \
	tests/debug/messages.h \
	tests/debug/refusals.c \
	tests/debug/states.c \
	tests/debug/threads.c
tests_debug_layer_LDADD = $(runtime_test_libraries)

vulkan_test_programs += tests/debug/info
tests_debug_info_LDADD = libshell.la $(runtime_test_libraries)

# It holds the libraries' objects, so that the linker can send their allocations to it.
library_objects = $(sort $(libvkd3d_la_OBJECTS) $(libvkd3d_utils_la_OBJECTS))
vulkan_test_programs += tests/debug/faults/faults
tests_debug_faults_faults_SOURCES = \
	tests/debug/faults/allocations.c \
	tests/debug/faults/compiler.c \
	tests/debug/faults/driver.c \
	tests/debug/faults/faults.h \
	tests/debug/faults/present.c \
	tests/debug/faults/runtime.c \
	tests/debug/faults/scenarios.c \
	tests/debug/faults/scenarios.h \
	tests/debug/faults/scene.c \
	tests/debug/faults/scene.h
tests_debug_faults_faults_LDADD = $(library_objects) libtest.la libcompiler.la
tests_debug_faults_faults_LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=free \
	-Wl,--wrap=posix_memalign,--wrap=asprintf,--wrap=__asprintf_chk,--wrap=pthread_create
EXTRA_tests_debug_faults_faults_DEPENDENCIES = libvkd3d-utils.la
