# One source, compiled for each flavour that has Microsoft's entry points on Linux.

if NATIVE
vulkan_test_programs += tests/d3d12/native
endif
tests_d3d12_native_SOURCES = tests/d3d12/entry_points.c
tests_d3d12_native_CPPFLAGS = $(native_cppflags)
tests_d3d12_native_LDADD = libtest.la native/libd3d12.la libvkd3d-shader.la

if PROTON
vulkan_test_programs += tests/d3d12/proton
endif
tests_d3d12_proton_SOURCES = tests/d3d12/entry_points.c
tests_d3d12_proton_CPPFLAGS = -DFLAVOUR_PROTON $(AM_CPPFLAGS)
tests_d3d12_proton_LDADD = libtest.la libvkd3d-proton-d3d12.la libvkd3d-shader.la
