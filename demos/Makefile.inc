demo_shaders = demos/scenes/gears.hlsl demos/scenes/particles.hlsl demos/scenes/triangle.hlsl
EXTRA_DIST += $(demo_shaders)
BUILT_SOURCES += $(demo_shaders:=.h)
CLEANFILES += $(demo_shaders:=.h)

# A scene includes its HLSL as one string literal.
demos/scenes/%.hlsl.h: demos/scenes/%.hlsl
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SED) -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' $< >$@.tmp && mv $@.tmp $@

# The demo is an ordinary Direct3D program: a port on Linux, and on Windows built on the system's headers and DLLs.
demo_sources = \
	demos/demo.c \
	demos/demo.h \
	demos/offscreen.c \
	demos/offscreen.h \
	demos/scenes/gear_mesh.c \
	demos/scenes/gear_mesh.h \
	demos/scenes/gears.c \
	demos/scenes/particles.c \
	demos/scenes/triangle.c

vkd3d_demo_SOURCES = $(demo_sources) demos/main.c demos/onscreen.c demos/onscreen.h demos/platform/platform.h
vkd3d_demo_CPPFLAGS = $(port_cppflags) $(PNG_CFLAGS) $(SDL2_CFLAGS)

if WINDOWS
noinst_PROGRAMS += vkd3d-demo
vkd3d_demo_SOURCES += demos/platform/gdiplus_png.c demos/platform/win32_window.c programs/tool.c
vkd3d_demo_LDADD = libcompiler.la -ld3d12 -ldxgi -ld3dcompiler_47 -lgdiplus
else
if NATIVE
if HAVE_PNG
noinst_PROGRAMS += vkd3d-demo
endif
endif
vkd3d_demo_SOURCES += demos/platform/libpng.c
vkd3d_demo_LDADD = libtools.la libcommon.la libvkd3d-shader.la $(native_libraries) $(PNG_LIBS) $(SDL2_LIBS)
if HAVE_SDL2
vkd3d_demo_SOURCES += demos/platform/sdl_window.c
else
vkd3d_demo_SOURCES += demos/platform/no_window.c
endif
endif
