/* scripts/wine-setup knows our DLLs, of any release, by this text. It must never change. */

static const char mark[] __attribute__((used)) = "A DLL that vkd3d's wine-setup may replace.";
