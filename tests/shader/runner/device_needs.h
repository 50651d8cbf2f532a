/* What a case can ask of the device. */
#pragma once

#include <stdint.h>

/* The bit of a setting such as "needs-waves", or 0 if there is no such setting. */
uint32_t device_need_named(const char *name);

/* The name of the first of these needs that the device does not meet, or NULL. */
const char *device_unmet_need(uint32_t needs);

/* 66 for shader model 6.6. */
unsigned int device_highest_model(void);
