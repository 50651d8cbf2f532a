/* As a library of its own, the compiler has its own log level. Inside another, it has that one's. */

#include "vkd3d-common/log.h"

__attribute__((constructor)) static void name_log_variable(void)
{
    log_level_variable = "VKD3D_SHADER_DEBUG";
}
