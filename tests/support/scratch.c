#include "support/scratch.h"
#include "support/test.h"
#include "vkd3d-common/base.h"

#include <ftw.h>
#include <stdio.h>

#define PATTERN "/tmp/vkd3d-test-XXXXXX"
#define OPEN_FOLDER_LIMIT 4

static char folder[sizeof(PATTERN)];

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int type, UNUSED struct FTW *place)
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    if (*folder)
        remove_folder();
    else
        atexit(remove_folder);
    memcpy(folder, PATTERN, sizeof(folder));
    REQUIRE(mkdtemp(folder));
    return folder;
}
