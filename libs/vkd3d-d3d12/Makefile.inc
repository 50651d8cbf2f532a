# The entry points of libd3d12.so, libvkd3d-proton-d3d12.so and d3d12.dll.
d3d12_sources += \
	$(shared_d3d12_sources) \
	libs/vkd3d-d3d12/adapters.h \
	libs/vkd3d-d3d12/device.c \
	libs/vkd3d-d3d12/device.h \
	libs/vkd3d-d3d12/foreign_adapter.c \
	libs/vkd3d-d3d12/foreign_adapter.h \
	libs/vkd3d-d3d12/interfaces.c
