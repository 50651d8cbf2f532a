shader_sources += \
	libs/vkd3d-shader/dxil/writer/bitstream.c \
	libs/vkd3d-shader/dxil/writer/bitstream.h \
	libs/vkd3d-shader/dxil/writer/calls.c \
	libs/vkd3d-shader/dxil/writer/encode.c \
	libs/vkd3d-shader/dxil/writer/instructions.c \
	libs/vkd3d-shader/dxil/writer/module.c \
	libs/vkd3d-shader/dxil/writer/module.h
