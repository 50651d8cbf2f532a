runtime_sources += \
	libs/vkd3d/present/present.h \
	libs/vkd3d/present/presenter.c \
	libs/vkd3d/present/presenter.h \
	libs/vkd3d/present/semaphore.c \
	libs/vkd3d/present/semaphore.h \
	libs/vkd3d/present/surface.c \
	libs/vkd3d/present/surface.h \
	libs/vkd3d/present/surface_format.c \
	libs/vkd3d/present/surface_format.h \
	libs/vkd3d/present/swap_chain.c
