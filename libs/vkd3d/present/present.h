/* What a queue needs of presenting. */
#pragma once

#include "com/object.h"

/* A queue's query_other(), which gives IDXGIVkSwapChainFactory. */
HRESULT present_query_queue(struct object *queue, REFIID iid, void **out);
