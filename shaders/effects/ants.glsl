// Marching ants: black and white diagonal stripes of 8 pixels, which move 16 pixels a second.
vec4 lineColor(LinePoint point) {
    float along = floor(point.position.x) + floor(point.position.y) + 0.5 - 16.0 * point.time;
    return vec4(vec3(step(8.0, mod(along, 16.0))), point.color.a);
}
