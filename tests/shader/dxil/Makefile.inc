dxil_test_support = tests/shader/dxil/program.c tests/shader/dxil/program.h tests/shader/dxil/reading.h

test_programs += tests/shader/dxil/flow tests/shader/dxil/operations tests/shader/dxil/reader
tests_shader_dxil_flow_SOURCES = $(dxil_test_support) tests/shader/dxil/flow.c
tests_shader_dxil_flow_LDADD = libevaluate.la libspirv-check.la libtest.la libcompiler.la
tests_shader_dxil_operations_SOURCES = $(dxil_test_support) tests/shader/dxil/operations.c
tests_shader_dxil_operations_LDADD = libspirv-check.la libtest.la libcompiler.la
tests_shader_dxil_reader_SOURCES = $(dxil_test_support) tests/shader/dxil/reader.c
tests_shader_dxil_reader_LDADD = libtest.la libcompiler.la

noinst_PROGRAMS += benchmarks/shader/scaling
benchmarks_shader_scaling_SOURCES = benchmarks/shader/scaling.c benchmarks/process.c tests/shader/dxil/program.c
benchmarks_shader_scaling_LDADD = libcompiler.la
