// A garden of lit balls, each a quad that writes its colour, its character's id and its depth.
// Places are in pixels, with y down and z away from the camera.

const SIZE = vec2f(640.0, 400.0);
const FARTHEST = 2000.0;

struct Ball {
    @location(0) centre: vec3f,
    @location(1) radii: vec2f,
    @location(2) @interpolate(flat) rgb: u32,
    @location(3) @interpolate(flat) id: u32,
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    // The depth of the ball's rim, and how much nearer its middle is.
    @location(1) depths: vec2f,
    @location(2) color: vec3f,
    @location(3) @interpolate(flat) id: u32,
}

struct Surface {
    @location(0) color: vec4f,
    @location(1) id: u32,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn place(@builtin(vertex_index) index: u32, ball: Ball) -> Corner {
    let offset = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0;
    let clip = (ball.centre.xy + offset * ball.radii) / SIZE * 2.0 - 1.0;
    let depths = vec2f(ball.centre.z, min(ball.radii.x, ball.radii.y)) / FARTHEST;
    let color = pow(unpack4x8unorm(ball.rgb).bgr, vec3f(2.2));
    return Corner(vec4f(clip.x, -clip.y, 0.5, 1.0), offset, depths, color, ball.id);
}

@fragment
fn shade(corner: Corner) -> Surface {
    let room = 1.0 - dot(corner.offset, corner.offset);
    if room < 0.0 {
        discard;
    }
    let normal = vec3f(corner.offset, sqrt(room));
    let light = 0.72 + 0.34 * dot(normal, normalize(vec3f(-0.4, -0.7, 0.6)));
    return Surface(vec4f(corner.color * light, 1.0), corner.id, corner.depths.x - corner.depths.y * normal.z);
}
