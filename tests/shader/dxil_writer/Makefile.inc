check_LTLIBRARIES += libdxilcompile.la
libdxilcompile_la_SOURCES = tests/shader/dxil_writer/compile.c tests/shader/dxil_writer/compile.h

test_programs += \
	tests/shader/dxil_writer/bitstream \
	tests/shader/dxil_writer/container \
	tests/shader/dxil_writer/model_6 \
	tests/shader/dxil_writer/refusals
tests_shader_dxil_writer_bitstream_LDADD = libtest.la libcompiler.la
tests_shader_dxil_writer_container_LDADD = libdxilcompile.la libtest.la libcompiler.la
tests_shader_dxil_writer_model_6_LDADD = libdxilcompile.la libtest.la libcompiler.la
tests_shader_dxil_writer_refusals_LDADD = libdxilcompile.la libtest.la libcompiler.la
