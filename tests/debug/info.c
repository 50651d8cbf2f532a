/* vkd3d-info, against what a device of this process reports. */

#include "programs/shell.h"
#include "runtime/support/fixture.h"

#include <stdio.h>

static void check_status(const char *output, const char *feature, bool is_present)
{
    char line[128];

    snprintf(line, sizeof(line), "  %-42s%s", feature, is_present ? "present\n" : "absent: lacks ");
    CHECK_CONTAINS(output, line);
}

GPU_TEST(it_agrees_with_the_device)
{
    const char *output;

    shell_enter_new_folder();
    output = shell_succeeds("vkd3d-info");
    CHECK_CONTAINS(output, "\nFeature level   1");
    CHECK_CONTAINS(output,
            gpu.options.ResourceBindingTier == D3D12_RESOURCE_BINDING_TIER_3 ? "\nBinding model   bindless\n"
                                                                             : "\nBinding model   sets\n");
    check_status(output, "double precision", gpu.options.DoublePrecisionFloatShaderOps);
    check_status(output, "tiled resources tier 1", gpu.options.TiledResourcesTier);
    check_status(output, "typed UAV loads", gpu.options.TypedUAVLoadAdditionalFormats);
    check_status(output, "rasteriser ordered views", gpu.options.ROVsSupported);
    check_status(output, "stencil reference from shaders", gpu.options.PSSpecifiedStencilRefSupported);
}

TEST(json_names_what_the_driver_lacks)
{
    const char *output;

    shell_enter_new_folder();
    output = shell_succeeds("VKD3D_DISABLE_EXTENSIONS='VK_EXT_mesh_shader;\"' vkd3d-info --json");
    CHECK_CONTAINS(output, "\"VKD3D_DISABLE_EXTENSIONS\": \"VK_EXT_mesh_shader;\\u0022\"");
    CHECK_CONTAINS(output,
            "\"mesh shaders\": {\n          \"status\": \"absent\",\n          \"lacks\": [\n"
            "            \"VK_EXT_mesh_shader\"\n          ]");
    CHECK_STRING(output + strlen(output) - strlen("    }\n  ]\n}\n"), "    }\n  ]\n}\n");
}

TEST(json_keeps_text_and_replaces_other_bytes)
{
    shell_enter_new_folder();
    CHECK_CONTAINS(
            shell_fails("LC_ALL=C VKD3D_FILTER_DEVICE_NAME='\303\251\t\360\237\231\202 \351 \303' vkd3d-info --json"),
            "\"VKD3D_FILTER_DEVICE_NAME\": \"\303\251\\u0009\360\237\231\202 \\ufffd \\ufffd\"");
}

TEST(it_says_why_there_is_no_device)
{
    const char *output;

    shell_enter_new_folder();
    output = shell_fails("VKD3D_DISABLE_EXTENSIONS=VK_EXT_robustness2 vkd3d-info");
    CHECK_CONTAINS(output, "\nAdapter ");
    CHECK_CONTAINS(strstr(output, "\nError ") ?: "", "VK_EXT_robustness2");
    CHECK_CONTAINS(
            shell_fails("VKD3D_FILTER_DEVICE_NAME=absent vkd3d-info --json"), "\"error\": \"No Vulkan device has");
    CHECK_CONTAINS(shell_fails("vkd3d-info file"), "'file'");
    CHECK_CONTAINS(shell_succeeds("vkd3d-info --help"), "--json");
}
