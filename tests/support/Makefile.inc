check_LTLIBRARIES += libtest.la
libtest_la_SOURCES = \
	tests/support/main.c \
	tests/support/test.c \
	tests/support/test.h
if !WINDOWS
libtest_la_SOURCES += tests/support/scratch.c tests/support/scratch.h
endif
