/* ComPtr. */

#include "windows.h"

#include <wsl/wrladapter.h>
