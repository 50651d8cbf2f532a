if NATIVE
vulkan_test_programs += tests/demos/scenes
if HAVE_PNG
vulkan_test_programs += tests/demos/program
endif
endif

tests_demos_scenes_SOURCES = tests/demos/scenes.c $(demo_sources)
tests_demos_scenes_CPPFLAGS = $(port_cppflags)
tests_demos_scenes_LDADD = libtest.la libcommon.la $(native_libraries)

tests_demos_program_CPPFLAGS = $(AM_CPPFLAGS) $(PNG_CFLAGS)
tests_demos_program_LDADD = libshell.la libtest.la $(PNG_LIBS)
