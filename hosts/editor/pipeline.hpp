// Graphics pipelines for dynamic rendering, with one colour attachment and no vertex input.
#pragma once

#include "gpu.hpp"

struct PipelineSpec {
    VkPipelineLayout layout;
    // Names in shaders/, where scripts/shaders leaves the SPIR-V of each.
    const char *vertex, *fragment;
    VkFormat color;
    // Tested and written with reverse Z.
    VkFormat depth = VK_FORMAT_UNDEFINED;
    bool adds = false;
};

VkPipeline make_pipeline(Gpu &gpu, const PipelineSpec &spec);
