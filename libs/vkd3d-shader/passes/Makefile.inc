shader_sources += \
	libs/vkd3d-shader/passes/bindings.c \
	libs/vkd3d-shader/passes/bindings.h \
	libs/vkd3d-shader/passes/dead_code.c \
	libs/vkd3d-shader/passes/descriptor_indexing.c \
	libs/vkd3d-shader/passes/edge_cases.c \
	libs/vkd3d-shader/passes/exits.c \
	libs/vkd3d-shader/passes/fixed_function.c \
	libs/vkd3d-shader/passes/functions.c \
	libs/vkd3d-shader/passes/narrow_varyings.c \
	libs/vkd3d-shader/passes/passes.h \
	libs/vkd3d-shader/passes/rewrite.c \
	libs/vkd3d-shader/passes/rewrite.h \
	libs/vkd3d-shader/passes/usage.c \
	libs/vkd3d-shader/passes/varying_offsets.c \
	libs/vkd3d-shader/passes/waves.c
