# Windows programs, on mingw-w64's own headers and import libraries. `make check` runs them under Wine.

EXTRA_DIST += tests/wine/run

if WINDOWS
check_PROGRAMS += tests/wine/d3d11 tests/wine/dlls tests/wine/effects tests/wine/heaps tests/wine/present

check-local:
	@OBJDUMP='$(OBJDUMP)' CC='$(CC)' $(srcdir)/tests/wine/run
endif

wine_test_cppflags = -I$(srcdir)/tests -D_GNU_SOURCE

tests_wine_d3d11_SOURCES = tests/wine/d3d11.c tests/wine/windows_test.h
tests_wine_d3d11_CPPFLAGS = $(wine_test_cppflags)
tests_wine_d3d11_LDADD = libtest.la -ld3d11

tests_wine_dlls_CPPFLAGS = $(wine_test_cppflags)
tests_wine_dlls_LDADD = libtest.la -ld3d12 -ldxgi -ld3dcompiler_47

tests_wine_effects_CPPFLAGS = $(wine_test_cppflags)
tests_wine_effects_LDADD = libtest.la -ld3dcompiler_47 -ld3dx9_43 -ld3d9 -ld3d10

tests_wine_heaps_CPPFLAGS = $(wine_test_cppflags)
tests_wine_heaps_LDADD = libtest.la -ld3d12

tests_wine_present_CPPFLAGS = $(wine_test_cppflags)
tests_wine_present_LDADD = libtest.la -ld3d12 -ldxgi -ld3dcompiler_47 -lgdi32
