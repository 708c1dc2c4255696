// Lines round the hovered and the selected object.
#pragma once

#include <memory>

#include <ash_outline.h>

#include "engine.hpp"

// Destroy it once its frames have completed.
class Outlines {
public:
    Outlines(const Gpu &gpu, VkFormat id_format);

    VkMemoryRequirements memory_needs() const;
    // Every earlier frame has completed.
    void record(VkCommandBuffer commands, const Frame &frame, const Highlights &highlights);

private:
    VkFormat id_format;
    enum Style : uint32_t { SELECTED, HOVERED, STYLE_COUNT };

    template <class Use>
    void with_view(const Frame &frame, const AshOutlineEntity *entities, uint32_t entity_count, Use use) const;

    std::unique_ptr<AshOutlineRenderer, decltype(&ash_outline_destroy)> renderer{nullptr, ash_outline_destroy};
    AshOutlineTarget target;
    AshOutlineStyle styles[STYLE_COUNT];
};
