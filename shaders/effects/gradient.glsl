// From pink at the top of the view to blue at the bottom, through gold.
vec4 lineColor(LinePoint point) {
    float down = point.position.y / point.size.y;
    vec3 upper = mix(vec3(1.0, 0.2, 0.6), vec3(1.0, 0.8, 0.2), clamp(2.0 * down, 0.0, 1.0));
    return vec4(mix(upper, vec3(0.2, 0.6, 1.0), clamp(2.0 * down - 1.0, 0.0, 1.0)), point.color.a);
}
