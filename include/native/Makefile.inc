# The headers of Linux ports. Those of DXGI are made by widl, and also serve our own sources, in every flavour.

dxgi_headers = \
	include/native/dxgi.h \
	include/native/dxgi1_2.h \
	include/native/dxgi1_3.h \
	include/native/dxgi1_4.h \
	include/native/dxgi1_5.h \
	include/native/dxgi1_6.h \
	include/native/dxgidebug.h \
	include/native/dxgitype.h
# Not installed.
private_dxgi_headers = include/native/vkd3d_dxcore.h include/native/vkd3d_swap_chain.h
dxgi_idl = $(dxgi_headers:.h=.idl) $(private_dxgi_headers:.h=.idl) include/native/vkd3d_dxgi_base.idl

# Other names by which programs from Windows, where case doesn't matter, include the same things.
windows_aliases = include/native/Windows.h include/native/combaseapi.h include/native/objbase.h include/native/ole2.h
d3dcompiler_aliases = include/native/D3DCompiler.h include/native/D3Dcompiler.h

EXTRA_DIST += $(dxgi_idl) $(dxgi_headers) $(private_dxgi_headers) include/native/finish.sed
CLEANFILES += $(windows_aliases) $(d3dcompiler_aliases)

if NATIVE
nativeinclude_HEADERS += \
	$(dxgi_headers) \
	include/native/d3d12.h \
	include/native/d3dcompiler.h \
	include/vkd3d_dxgi_base.h \
	include/native/vkd3d_win32.h \
	include/native/vkd3d_window.h \
	include/native/windows.h \
	include/native/wrl.h \
	include/vkd3d_d3dcompiler.h \
	include/vkd3d_d3dcompiler_types.h
nodist_nativeinclude_HEADERS = $(windows_aliases) $(d3dcompiler_aliases)
endif

$(windows_aliases):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && echo '#include "windows.h"' >$@

$(d3dcompiler_aliases):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && echo '#include "d3dcompiler.h"' >$@

if HAVE_IDL
BUILT_SOURCES += $(dxgi_headers) $(private_dxgi_headers)
CLEANFILES += $(dxgi_headers) $(private_dxgi_headers)

$(dxgi_headers) $(private_dxgi_headers): %.h: %.idl $(dxgi_idl) $(microsoft_idl) include/native/finish.sed
	$(AM_V_GEN)$(MKDIR_P) $(@D) \
		&& $(WIDL) --nostdinc -Iinclude -I$(srcdir)/include/idl -I$(srcdir)/include/native -h -o $@ $< \
		&& $(SED) -E -f $(srcdir)/include/native/finish.sed $@ >$@.tmp && mv $@.tmp $@
endif

# How a port is compiled before these are installed. On Windows it has the system's headers.
if WINDOWS
port_cppflags = $(AM_CPPFLAGS) -UCOM_NO_WINDOWS_H -UWIN32_LEAN_AND_MEAN
else
port_cppflags = -I$(builddir)/include/native -I$(srcdir)/include/native -isystem $(DIRECTX_IDL_DIR) \
	-isystem $(DIRECTX_IDL_DIR)/../wsl/stubs -idirafter $(DIRECTX_IDL_DIR)/.. $(AM_CPPFLAGS)
endif
