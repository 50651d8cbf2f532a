runtime_sources += \
	libs/vkd3d/trace/label.c \
	libs/vkd3d/trace/label.h \
	libs/vkd3d/trace/trace.c \
	libs/vkd3d/trace/trace.h
