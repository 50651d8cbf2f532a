/* A folder for a test's files. */
#pragma once

/* Makes an empty one. It is removed, with all that is in it, at the next call or when the program ends. */
const char *scratch_folder(void);
