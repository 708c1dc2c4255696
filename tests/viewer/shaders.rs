//! Line functions and our own shaders, edited while the viewer runs.

use crate::session::{RED, SCENE, Session, desktop_with, ring_line};

fn with_function(flags: &str, prepare: impl FnOnce(&crate::desktop::Desktop)) -> Session {
    let scene =
        format!("line_function = \"line.glsl\"{}", SCENE.replace("width = 4", "width = 4, effect = 1"));
    let desktop = desktop_with(&scene, "1100x700");
    std::fs::write(desktop.path("line.glsl"), function("0, 1, 0")).unwrap();
    prepare(&desktop);
    Session::start(desktop, flags, 1.0)
}

fn function(rgb: &str) -> String {
    format!("vec4 lineColor(LinePoint point) {{\n    return vec4({rgb}, 1);\n}}\n")
}

#[cfg(not(feature = "shaderc"))]
#[test]
fn without_shaderc_a_line_function_gets_a_message_and_a_flat_line() {
    let session = with_function("", |_| ());
    session.viewer.wait_for_log("line.glsl: this build cannot compile GLSL");
    session.see_failure(true);
    session.see_runs(RED, &ring_line(4));
    session.quit();
}

#[cfg(feature = "shaderc")]
#[test]
fn shaders_reload_on_save_and_an_error_keeps_the_last_good_pipeline() {
    use crate::session::GREEN;

    let ours = include_str!("../../shaders/include/line_color.glsl");
    let session = with_function("--method stencil --shaders ours", |desktop| {
        std::fs::create_dir_all(desktop.path("ours/include")).unwrap();
        std::fs::write(desktop.path("ours/include/line_color.glsl"), ours).unwrap();
    });
    session.see_runs(GREEN, &ring_line(4));
    session.write("line.glsl", &function("1, nothing, 0"));
    session.viewer.wait_for_log("line.glsl:2: error: 'nothing'");
    session.see_failure(true);
    session.see_runs(GREEN, &ring_line(4));
    session.write("line.glsl", &function("1, 1, 0"));
    session.see_runs([255, 255, 0], &ring_line(4));
    session.see_failure(false);

    session.write("ours/include/line_color.glsl", &ours.replace("#ifdef LINE_FUNCTION", "#if 0"));
    session.see_runs(RED, &ring_line(4));
    session.quit();
}
