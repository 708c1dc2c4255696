// The line's own colour flashes to white once a second. On a distance line, the flash travels outward.
vec4 lineColor(LinePoint point) {
    float across = max(point.distance, 0.0) / max(point.width, 1.0);
    float flash = 0.5 - 0.5 * cos(radians(360.0) * (point.time - 0.5 * across));
    return vec4(mix(point.color.rgb, vec3(1.0), flash), point.color.a);
}
