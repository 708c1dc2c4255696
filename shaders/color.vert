#version 450
// `opaque` and `transparent`.

#include "geometry.glsl"
#include "srgb.glsl"

layout(location = 5) out vec3 vWorld;
layout(location = 6) out vec3 vNormal;

void main() {
    Item item = findItem();
    Part part = loadPart(item.part);
    Corner corner = fetchCorner(part, item.vertex);
    vWorld = toWorld(part, vec4(corner.position, 1.0));
    gl_Position = view.viewProjection * vec4(vWorld, 1.0);
    gl_Position.z = partZ(part, gl_Position);
    emitPart(part, corner, gl_Position.w, part.own.clipWord);
    // Not an `if`: lavapipe 22 recompiles a vertex shader at every draw if it branches on a uniform.
    vColor.rgb = mix(vColor.rgb, encodeSrgb(vColor.rgb), bvec3(viewHas(VIEW_GAMMA)));

    // Cofactors keep normals upright under any scale. The fragment stage settles their sign.
    vec3 x = part.own.rows[0].xyz, y = part.own.rows[1].xyz, z = part.own.rows[2].xyz;
    vec3 normal = corner.normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    vNormal = normal == vec3(0.0) ? normal : normalize(normal);
}
