// A user's line function takes this file's place. It defines LINE_FUNCTION and
//     vec4 lineColor(LinePoint point)
// which returns sRGB-encoded colour with straight alpha. `line_color.glsl` declares LinePoint.
