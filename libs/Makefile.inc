# The libraries of each flavour. The folders' own Makefile.inc files list the sources.

EXTRA_DIST += libs/exports.map libs/native.map libs/vkd3d-shader/exports.map

# The compiler is compiled once, for every library that holds it and for the tests that reach its insides.
libcompiler_la_SOURCES = $(shader_sources)
libcompiler_la_LIBADD = libcommon.la $(SPIRV_TEXT_LIBS)

# The vkd3d flavour, which is also half of the PE flavour. The other half is in windows/.

lib_LTLIBRARIES = libvkd3d-shader.la libvkd3d.la libvkd3d-utils.la

if WINDOWS
link_flags = -no-undefined -Wc,-static-libgcc
# In 32-bit code, the functions with Microsoft's names are exported both plain and decorated.
library_flags = -version-info 21:0:20 $(link_flags) -Wl,--add-stdcall-alias
else
link_flags = -no-undefined -Wl,--no-undefined -Wl,-Bsymbolic-functions
library_flags = -version-info 21:0:20 $(link_flags)
endif

libvkd3d_shader_la_SOURCES = libs/vkd3d-shader/log_variable.c
libvkd3d_shader_la_LIBADD = libcompiler.la
libvkd3d_shader_la_LDFLAGS = $(library_flags) -Wl,--version-script=$(srcdir)/libs/vkd3d-shader/exports.map
EXTRA_libvkd3d_shader_la_DEPENDENCIES = libs/vkd3d-shader/exports.map

libvkd3d_la_SOURCES = $(runtime_sources)
libvkd3d_la_LIBADD = libcommon.la libvkd3d-shader.la
libvkd3d_la_LDFLAGS = $(library_flags) -Wl,--version-script=$(srcdir)/libs/exports.map

libvkd3d_utils_la_SOURCES = $(utils_sources)
libvkd3d_utils_la_LIBADD = libcommon.la libvkd3d.la libvkd3d-shader.la
libvkd3d_utils_la_LDFLAGS = $(library_flags) -Wl,--version-script=$(srcdir)/libs/exports.map

# The libraries of the other flavours hold the compiler, so that they never meet another vkd3d's libvkd3d-shader.
unversioned_flags = -avoid-version $(link_flags) -Wl,--version-script=$(srcdir)/libs/native.map

# The native flavour has a folder of its own, here and when installed, since Mesa would take its libraries for WSL's.

nativedir = $(pkglibdir)
nativeincludedir = $(pkgincludedir)/native
native_cppflags = -DFLAVOUR_NATIVE -I$(builddir)/include/by-value $(AM_CPPFLAGS)
native_libraries = native/libd3d12.la native/libd3dcompiler.la native/libdxgi.la native/libdxcore.la

if NATIVE
native_LTLIBRARIES = $(native_libraries)
endif

native_libd3d12_la_SOURCES = $(runtime_sources) $(d3d12_sources)
native_libd3d12_la_CPPFLAGS = $(native_cppflags)
native_libd3d12_la_LIBADD = libcompiler.la
native_libd3d12_la_LDFLAGS = $(unversioned_flags)

native_libd3dcompiler_la_SOURCES = $(d3dcompiler_sources)
native_libd3dcompiler_la_CPPFLAGS = $(native_cppflags)
native_libd3dcompiler_la_LIBADD = libcompiler.la
native_libd3dcompiler_la_LDFLAGS = $(unversioned_flags)

native_libdxgi_la_SOURCES = $(dxgi_sources)
native_libdxgi_la_CPPFLAGS = $(native_cppflags)
native_libdxgi_la_LIBADD = libcommon.la native/libd3d12.la
native_libdxgi_la_LDFLAGS = $(unversioned_flags)

native_libdxcore_la_SOURCES = $(dxcore_sources)
native_libdxcore_la_CPPFLAGS = $(native_cppflags)
native_libdxcore_la_LIBADD = libcommon.la native/libd3d12.la
native_libdxcore_la_LDFLAGS = $(unversioned_flags)

# The proton flavour.

if PROTON
lib_LTLIBRARIES += libvkd3d-proton-d3d12.la
endif

libvkd3d_proton_d3d12_la_SOURCES = $(runtime_sources) $(d3d12_sources)
libvkd3d_proton_d3d12_la_CPPFLAGS = -DFLAVOUR_PROTON $(AM_CPPFLAGS)
libvkd3d_proton_d3d12_la_LIBADD = libcompiler.la
libvkd3d_proton_d3d12_la_LDFLAGS = $(unversioned_flags)
