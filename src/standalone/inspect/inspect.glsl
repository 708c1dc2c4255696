// Copies one attachment into a buffer, a word a pixel. A transfer cannot read a multisampled image.
// The including file defines IMAGE, SAMPLES(image), and STENCIL for an integer image.
#extension GL_EXT_samplerless_texture_functions : require

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform IMAGE image;
layout(set = 0, binding = 1) writeonly buffer Words { uint words[]; };
layout(push_constant) uniform Region {
    ivec2 origin;
    ivec2 size;
    ivec2 area_origin; // Outside the area, the image holds nothing.
    ivec2 area_size;
    uint content;
};

const uint DEPTH = 0, GAMMA_COLOR = 1, LINEAR_COLOR = 2;

uint read(ivec2 texel) {
    bool defined = all(greaterThanEqual(texel, area_origin)) && all(lessThan(texel, area_origin + area_size));
#ifdef STENCIL
    if (!defined) return 0;
    uint highest = 0;
    for (int i = 0; i < SAMPLES(image); i++) highest = max(highest, texelFetch(image, texel, i).r);
    return highest;
#else
    if (content == DEPTH) return floatBitsToUint(defined ? texelFetch(image, texel, 0).r : 1.0);
    vec4 color = vec4(0);
    for (int i = 0; i < SAMPLES(image); i++) color += texelFetch(image, texel, i) / SAMPLES(image);
    if (content == LINEAR_COLOR) {
        vec3 curve = 1.055 * pow(color.rgb, vec3(1 / 2.4)) - 0.055;
        color.rgb = mix(curve, color.rgb * 12.92, lessThanEqual(color.rgb, vec3(0.0031308)));
    }
    return packUnorm4x8(color);
#endif
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, size))) words[pixel.y * size.x + pixel.x] = read(origin + pixel);
}
