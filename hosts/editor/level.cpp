#include "level.hpp"

#include <cmath>

namespace {

constexpr Vector STEEL{0.45f, 0.6f, 0.7f}, DARK{0.04f, 0.05f, 0.07f}, CLAY{0.5f, 0.2f, 0.12f}, LEAF{0.1f, 0.4f, 0.12f};

constexpr Entity ENTITIES[] = {
    {"room/floor", {0, -0.5f, 0}, {30, 0.5f, 30}, {0.04f, 0.045f, 0.055f}},
    {"room/wall", {2.3f, 1.4f, 1}, {1.5f, 1.4f, 0.12f}, {0.16f, 0.14f, 0.17f}},
    {"props/robot/left leg", {0.5f, 0.35f, -0.6f}, {0.22f, 0.4f, 0.25f}, DARK, 0.4f},
    {"props/robot/right leg", {1.3f, 0.35f, -0.6f}, {0.22f, 0.4f, 0.25f}, DARK, 0.4f},
    {"props/robot/body", {0.9f, 1.2f, -0.6f}, {0.8f, 0.7f, 0.55f}, STEEL, 0.5f},
    {"props/robot/left arm", {-0.05f, 1.15f, -0.6f}, {0.2f, 0.55f, 0.2f}, STEEL, 0.8f},
    {"props/robot/right arm", {1.85f, 1.15f, -0.6f}, {0.2f, 0.55f, 0.2f}, STEEL, 0.8f},
    {"props/robot/head", {0.9f, 2.25f, -0.6f}, {0.6f, 0.45f, 0.45f}, STEEL, 0.6f},
    {"props/robot/left eye", {0.65f, 2.3f, -0.19f}, {0.1f, 0.13f, 0.05f}, {0.1f, 0.8f, 1}, 1, 4},
    {"props/robot/right eye", {1.15f, 2.3f, -0.19f}, {0.1f, 0.13f, 0.05f}, {0.1f, 0.8f, 1}, 1, 4},
    {"props/robot/aerial", {0.9f, 2.85f, -0.6f}, {0.05f, 0.25f, 0.05f}, DARK},
    {"props/robot/lamp", {0.9f, 3.15f, -0.6f}, {0.15f, 0.15f, 0.15f}, {1, 0.1f, 0.05f}, 1, 6},
    {"props/plant/pot", {-2.6f, 0.35f, 1}, {0.45f, 0.4f, 0.45f}, CLAY, 0.35f},
    {"props/plant/trunk", {-2.6f, 1, 1}, {0.08f, 0.4f, 0.08f}, CLAY},
    {"props/plant/crown", {-2.6f, 1.85f, 1}, {0.65f, 0.65f, 0.65f}, LEAF, 1},
    {"props/ball", {-1.1f, 0.4f, 2.2f}, {0.4f, 0.4f, 0.4f}, {0.6f, 0.15f, 0.3f}, 1},
};

} // namespace

std::span<const Entity> level() { return ENTITIES; }

std::vector<uint32_t> ids_under(std::string_view path) {
    std::vector<uint32_t> ids;
    for (const Entity &entity : ENTITIES)
        if (entity.path.starts_with(path)) ids.push_back(entity_id(entity.path));
    return ids;
}

Matrix camera(float aspect, std::array<float, 2> shift) {
    const float height = 4.2f, distance = 9, pitch = 0.33f, focal = 3.2f, near_plane = 0.1f;
    const float sine = std::sin(pitch), cosine = std::cos(pitch);
    // Each gives a point's distance from the eye along one of its axes.
    const float right[] = {1, 0, 0, 0};
    const float up[] = {0, cosine, -sine, sine * distance - cosine * height};
    const float ahead[] = {0, -sine, -cosine, sine * height + cosine * distance};
    Matrix matrix{};
    for (int column = 0; column < 4; column++) {
        matrix[4 * column] = focal / aspect * right[column] + shift[0] * ahead[column];
        matrix[4 * column + 1] = -focal * up[column] + shift[1] * ahead[column];
        matrix[4 * column + 3] = ahead[column];
    }
    matrix[14] = near_plane;
    return matrix;
}
