runtime_sources += \
	libs/vkd3d-common/blob.c \
	libs/vkd3d/binding/arguments.c \
	libs/vkd3d/binding/arguments.h \
	libs/vkd3d/binding/binding.c \
	libs/vkd3d/binding/binding.h \
	libs/vkd3d/binding/bindless.c \
	libs/vkd3d/binding/bindless.h \
	libs/vkd3d/binding/bindless_heap.c \
	libs/vkd3d/binding/descriptor.h \
	libs/vkd3d/binding/heap.c \
	libs/vkd3d/binding/heap.h \
	libs/vkd3d/binding/layout.c \
	libs/vkd3d/binding/layout.h \
	libs/vkd3d/binding/model.h \
	libs/vkd3d/binding/root_buffers.c \
	libs/vkd3d/binding/root_buffers.h \
	libs/vkd3d/binding/root_signature.c \
	libs/vkd3d/binding/root_signature.h \
	libs/vkd3d/binding/sampler.c \
	libs/vkd3d/binding/sampler.h \
	libs/vkd3d/binding/serialization.c \
	libs/vkd3d/binding/sets.c \
	libs/vkd3d/binding/storage.c \
	libs/vkd3d/binding/storage.h \
	libs/vkd3d/binding/subobject.c \
	libs/vkd3d/binding/views.c
