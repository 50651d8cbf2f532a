/* vkd3d-demo, from the command line. */

#include "programs/shell.h"

#include <png.h>
#include <stdlib.h>

TEST(without_a_display_it_writes_a_png_of_the_size_asked_for)
{
    static const uint8_t background[] = {16, 20, 32};
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t pixels[21][33][3];

    shell_enter_new_folder();
    CHECK_CONTAINS(shell_succeeds("env -u DISPLAY -u WAYLAND_DISPLAY vkd3d-demo --size=33x21 triangle"),
            "Wrote frame 0 to triangle.png.");
    REQUIRE(png_image_begin_read_from_file(&image, shell_path("triangle.png")), "%s", image.message);
    REQUIRE(image.width == 33 && image.height == 21 && image.format == PNG_FORMAT_RGB);
    REQUIRE(png_image_finish_read(&image, NULL, pixels, 0, NULL), "%s", image.message);

    CHECK_BYTES(pixels[0][0], background, sizeof(background));
    /* The middle is half red and a quarter each green and blue, before the square root. */
    CHECK_NEAR(pixels[10][16][0], 180.3, 1.5);
    CHECK_NEAR(pixels[10][16][1], 127.5, 1.5);
    CHECK_NEAR(pixels[10][16][2], 127.5, 1.5);
}

TEST(a_mistake_is_named_and_nothing_is_written)
{
    shell_enter_new_folder();
    CHECK_CONTAINS(shell_fails("vkd3d-demo teapot"), "no scene 'teapot'");
    CHECK_CONTAINS(shell_fails("vkd3d-demo --size=0x10"), "--size takes");
    CHECK_CONTAINS(shell_fails("vkd3d-demo --size=10"), "--size takes");
    CHECK_CONTAINS(shell_fails("vkd3d-demo --frame=-1"), "--frame takes");
    CHECK_CONTAINS(shell_fails("VK_DRIVER_FILES=none.json vkd3d-demo -f 0"), "driver");
    CHECK_STRING(shell_succeeds("ls -A"), "");
}

TEST(the_debug_layer_has_nothing_to_say_of_any_scene)
{
    shell_enter_new_folder();
    CHECK_STRING(shell_succeeds("for scene in triangle gears particles; do "
                                "VKD3D_CONFIG=debug_layer vkd3d-demo -f 60 -s 16x16 $scene 2>&1 || exit; done"),
            "Wrote frame 60 to triangle.png.\nWrote frame 60 to gears.png.\nWrote frame 60 to particles.png, with 604 "
            "live particles.\n");
}

/* The loader passes over a layer that it can't find, and every test would then pass unchecked. */
TEST(the_validation_layer_that_was_asked_for_is_there)
{
    if (!getenv("VK_INSTANCE_LAYERS"))
        SKIP("no layer was asked for");
    shell_enter_new_folder();
    CHECK_CONTAINS(
            shell_succeeds("VK_LOADER_DEBUG=layer vkd3d-demo -f 0 -s 8x8 triangle 2>&1 | grep 'Insert instance layer'"),
            "VK_LAYER_KHRONOS_validation");
}
