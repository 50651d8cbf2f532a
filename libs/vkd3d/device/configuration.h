/* ID3D12DeviceConfiguration, which a device and a device factory both answer to. */
#pragma once

#include "com/object.h"

/* The Agility SDK that we stand in for, whichever a program asks for. */
#define AGILITY_SDK_VERSION 616

void configuration_init(struct tear_off *configuration, struct object *owner);

/* For the owner's query_other(). */
HRESULT configuration_query(struct tear_off *configuration, REFIID iid, void **out);
