test_programs += tests/shader/hlsl/front_end tests/shader/hlsl/preprocessor tests/shader/hlsl/root_signature
tests_shader_hlsl_front_end_SOURCES = \
	tests/shader/hlsl/checker.c \
	tests/shader/hlsl/front_end.c \
	tests/shader/hlsl/front_end.h \
	tests/shader/hlsl/limits.c \
	tests/shader/hlsl/messages.c \
	tests/shader/hlsl/model_6.c
tests_shader_hlsl_front_end_LDADD = libtest.la libcompiler.la
tests_shader_hlsl_preprocessor_LDADD = libtest.la libvkd3d-shader.la
tests_shader_hlsl_root_signature_LDADD = libtest.la libvkd3d-shader.la
