shader_sources += \
	libs/vkd3d-shader/dxil/writer/arithmetic.c \
	libs/vkd3d-shader/dxil/writer/bitstream.c \
	libs/vkd3d-shader/dxil/writer/bitstream.h \
	libs/vkd3d-shader/dxil/writer/buffers.c \
	libs/vkd3d-shader/dxil/writer/calls.c \
	libs/vkd3d-shader/dxil/writer/dependencies.c \
	libs/vkd3d-shader/dxil/writer/encode.c \
	libs/vkd3d-shader/dxil/writer/flags.c \
	libs/vkd3d-shader/dxil/writer/flow.c \
	libs/vkd3d-shader/dxil/writer/images.c \
	libs/vkd3d-shader/dxil/writer/instructions.c \
	libs/vkd3d-shader/dxil/writer/meshes.c \
	libs/vkd3d-shader/dxil/writer/metadata.c \
	libs/vkd3d-shader/dxil/writer/module.c \
	libs/vkd3d-shader/dxil/writer/module.h \
	libs/vkd3d-shader/dxil/writer/pipeline_state.c \
	libs/vkd3d-shader/dxil/writer/reflection.c \
	libs/vkd3d-shader/dxil/writer/resources.c \
	libs/vkd3d-shader/dxil/writer/signatures.c \
	libs/vkd3d-shader/dxil/writer/stages.c \
	libs/vkd3d-shader/dxil/writer/values.c \
	libs/vkd3d-shader/dxil/writer/variables.c \
	libs/vkd3d-shader/dxil/writer/waves.c \
	libs/vkd3d-shader/dxil/writer/write.c \
	libs/vkd3d-shader/dxil/writer/write.h \
	libs/vkd3d-shader/dxil/writer/writer.h
