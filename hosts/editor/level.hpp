// What is being edited, and the camera on it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

using Vector = std::array<float, 3>;
// Column by column.
using Matrix = std::array<float, 16>;

// FNV-1a, so ids are spread over all 32 bits.
constexpr uint32_t entity_id(std::string_view path) {
    uint32_t hash = 0x811c9dc5;
    for (char letter : path) hash = (hash ^ uint8_t(letter)) * 0x01000193;
    return hash;
}

struct Entity {
    std::string_view path;
    Vector center, half_size, color;
    // From 0 for a box to 1 for an ellipsoid.
    float roundness = 0;
    float glow = 0;

    bool is_prop() const { return path.starts_with("props/"); }
};

// The ids of the entities under the pointer, and of those that were clicked.
struct Highlights {
    std::vector<uint32_t> hovered, selected;
};

std::span<const Entity> level();
std::vector<uint32_t> ids_under(std::string_view path);
// With reverse Z and no far plane. `shift` moves the picture right and down, in clip space.
Matrix camera(float aspect, std::array<float, 2> shift = {});
