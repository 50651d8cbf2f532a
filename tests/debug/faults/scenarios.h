/* What programs do with a device, written so that any call may fail. */
#pragma once

#include "scene.h"

/* Compiles the scenarios' shaders, which stay. */
void scenarios_prepare(void);

HRESULT make_objects(struct scene *scene);
HRESULT copy_between_queues(struct scene *scene);
HRESULT dispatch(struct scene *scene);
HRESULT draw(struct scene *scene);
HRESULT draw_linked(struct scene *scene);
HRESULT store_pipelines(struct scene *scene);
HRESULT generate_commands(struct scene *scene);
HRESULT map_tiles(struct scene *scene);
/* It needs VK_EXT_headless_surface. */
HRESULT present(struct scene *scene);
