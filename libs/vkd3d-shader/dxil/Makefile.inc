shader_sources += \
	libs/vkd3d-shader/dxil/bitcode.h \
	libs/vkd3d-shader/dxil/dxil.h \
	libs/vkd3d-shader/dxil/format.h \
	libs/vkd3d-shader/dxil/operations.c \
	libs/vkd3d-shader/dxil/operations.def \
	libs/vkd3d-shader/dxil/operations.h \
	libs/vkd3d-shader/dxil/reader/reader.c
