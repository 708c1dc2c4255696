//! Line functions, compiled by glslc as an engine without the `shaderc` feature would.
#![cfg(feature = "cli")]

use std::{
    fs,
    io::{Cursor, Write},
    process::{Command, Stdio},
};

use ash_outline::{
    Character, Color, DrawList, Encoding, Error, KeyColor, Outline, Part, ShaderProgram, ShaderSource,
    Shaders, TextureData, TextureId,
    standalone::{Gpu, GpuOptions, Offscreen, Screenshot, Settings},
};

const RED: [u8; 4] = [255, 0, 0, 255];
const METHODS: [&str; 3] = ["distance", "stencil", "key-color"];
/// This column is within the line left of the square, by every method, from row 8 to row 56.
const COLUMN: u32 = 14;

fn glslc(program: &ShaderProgram) -> Result<Vec<u32>, String> {
    let stage = format!("-fshader-stage={}", program.name.rsplit('.').next().unwrap());
    let mut command = Command::new("glslc");
    command.args(["--target-env=vulkan1.1", "-O", &stage, "-o", "-", "-"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("glslc");
    child.stdin.take().unwrap().write_all(program.glsl.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    match output.status.success() {
        true => Ok(ash_outline::ash::util::read_spv(&mut Cursor::new(output.stdout)).unwrap()),
        false => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
    }
}

fn compile(source: &ShaderSource) -> Result<Shaders, Error> {
    // SAFETY: glslc's output is valid.
    unsafe { source.compile_with(glslc) }
}

fn function(glsl: &str) -> ShaderSource {
    ShaderSource::default().with_line_function("my lines/é.glsl", glsl)
}

struct Bench {
    offscreen: Offscreen,
    square: TextureId,
    encoding: Encoding,
}

impl Bench {
    fn new(shaders: &Shaders) -> Self {
        let mut offscreen = Offscreen::new(&Gpu::new(&GpuOptions::validated()).unwrap()).unwrap();
        offscreen.set_shaders(shaders).unwrap();
        let square =
            offscreen.assets().add_texture(&TextureData::new([32, 48], &[255; 32 * 48 * 4])).unwrap();
        Self { offscreen, square, encoding: Encoding::Linear }
    }

    /// A square from (16, 8) to (48, 56) on black, with a red line 8 wide.
    fn draw(&mut self, method: &str, effect: u32, time: f32) -> Screenshot {
        let mut settings = Settings::new([64, 64]);
        (settings.time, settings.encoding) = (time, self.encoding);
        let mut character = Character::scenery();
        match method {
            "distance" => character.outline = Some(Outline::distance(8.0, Color::srgb8(RED))),
            "stencil" => character.outline = Some(Outline::stencil(8.0, Color::srgb8(RED))),
            _ => settings.key_color = Some(KeyColor::new(Some(Color::BLACK), Color::srgb8(RED))),
        }
        character.outline.iter_mut().for_each(|outline| outline.effect = effect);
        settings.key_color.iter_mut().for_each(|pass| (pass.size, pass.effect) = (8.0, effect));
        let mut list = DrawList::new();
        let character = list.add_character(character);
        list.add_part(character, Part::sprite(self.square).at([16.0, 8.0, 0.0]));
        self.offscreen.render(&settings, &list).unwrap()
    }
}

#[track_caller]
fn assert_near(seen: [u8; 4], [r, g, b]: [f32; 3], what: &str) {
    let is_near =
        seen.iter().zip([r, g, b, 1.0]).all(|(byte, value)| (f32::from(*byte) - value * 255.0).abs() <= 2.0);
    assert!(is_near, "{what}: {seen:?} is not {:?}", [r, g, b].map(|value| value * 255.0));
}

#[test]
fn the_gradient_runs_down_the_view_in_either_colour_space() {
    let mut bench =
        Bench::new(&compile(&function(include_str!("../../shaders/effects/gradient.glsl"))).unwrap());
    for encoding in [Encoding::Linear, Encoding::Gamma] {
        bench.encoding = encoding;
        for method in METHODS {
            let picture = bench.draw(method, 1, 0.0);
            let share = 16.5 / 32.0;
            assert_near(picture.pixel(COLUMN, 16), [1.0, 0.2 + 0.6 * share, 0.6 - 0.4 * share], method);
            assert_near(
                picture.pixel(COLUMN, 48),
                [1.0 - 0.8 * share, 0.8 - 0.2 * share, 0.2 + 0.8 * share],
                method,
            );
            assert_eq!([picture.pixel(32, 32), picture.pixel(2, 32)], [[255; 4], [0, 0, 0, 255]], "{method}");
            assert_eq!(bench.draw(method, 0, 0.0).pixel(COLUMN, 16), RED, "{method} without an effect");
        }
    }
}

#[test]
fn the_pulse_follows_the_time_and_the_distance() {
    let mut bench =
        Bench::new(&compile(&function(include_str!("../../shaders/effects/pulse.glsl"))).unwrap());
    for (method, time) in METHODS.into_iter().flat_map(|method| [0.0, 0.25, 0.5].map(|time| (method, time))) {
        let picture = bench.draw(method, 1, time);
        for x in [COLUMN, 10] {
            let across = if method == "distance" { (15.5 - x as f32) / 8.0 } else { 0.0 };
            let flash = 0.5 - 0.5 * (std::f32::consts::TAU * (time - 0.5 * across)).cos();
            assert_near(picture.pixel(x, 32), [1.0, flash, flash], &format!("{method} at {time} s, x = {x}"));
        }
    }
}

#[test]
fn the_ants_march() {
    let mut bench = Bench::new(&compile(&function(include_str!("../../shaders/effects/ants.glsl"))).unwrap());
    for (method, moved) in METHODS.into_iter().flat_map(|method| [(method, 0), (method, 4)]) {
        let picture = bench.draw(method, 1, moved as f32 / 16.0);
        for y in 8..56 {
            assert_near(picture.pixel(COLUMN, y), [((COLUMN + y - moved) / 8 % 2) as f32; 3], method);
        }
    }
}

#[test]
fn an_error_names_the_users_file_and_line() {
    let cases = [
        (
            "\u{feff}// blue\r\nvec4 lineColor(LinePoint point) {\r\n  return blue;\r\n}\r\n",
            ":3: error: 'blue'",
        ),
        (
            "#if 0\n#include \"srgb.glsl\"\n#endif\nvec4 lineColor(LinePoint p) { return blue; }",
            ":4: error: 'blue'",
        ),
        ("\n#include \"noise.glsl\"", ":2: error: \"noise.glsl\""),
        ("vec4 linecolor(LinePoint point) { return point.color; }", ":2: error: 'lineColor'"),
        ("vec4 lineColor(LinePoint point) {\n  return point.color;\n", ":3: error"),
        ("v\0e\0c\0", ":1: error: this is not UTF-8"),
    ];
    for (glsl, place) in cases {
        let failures = [
            compile(&function(glsl)),
            #[cfg(feature = "shaderc")]
            // SAFETY: none of these compiles.
            unsafe {
                function(glsl).compile_unchecked()
            },
        ];
        for message in failures.map(|failure| failure.unwrap_err().to_string()) {
            assert!(message.starts_with(&format!("my lines/é.glsl{place}")), "{glsl:?} gave {message}");
        }
    }
}

#[test]
fn only_what_a_change_reaches_is_compiled() {
    let compiled = |source: &ShaderSource| {
        let mut names = Vec::new();
        let note = |program: &ShaderProgram| {
            names.push(program.name.to_owned());
            glslc(program)
        };
        // SAFETY: glslc's output is valid.
        unsafe { source.compile_with(note) }.map(|_| names)
    };
    assert_eq!(compiled(&ShaderSource::default()), Ok(vec![]));

    let folder = tempfile::tempdir().unwrap();
    let edited = || ShaderSource::default().with_folder(&folder);
    assert!(edited().unwrap_err().to_string().contains("no folder with any of our shaders"));
    let (ours, copy) = (include_str!("../../shaders/key_color.frag"), folder.path().join("key_color.frag"));
    fs::write(&copy, ours.lines().collect::<Vec<_>>().join("\r\n")).unwrap();
    assert_eq!(compiled(&edited().unwrap()), Ok(vec![]));
    fs::write(&copy, format!("{ours}// edited\n")).unwrap();
    assert_eq!(compiled(&edited().unwrap()), Ok(vec!["key_color.frag".into()]));
    fs::write(&copy, format!("{ours}nonsense here;\n")).unwrap();
    let place = format!("key_color.frag:{}: error", ours.lines().count() + 1);
    assert!(compiled(&edited().unwrap()).unwrap_err().to_string().contains(&place));

    // SAFETY: the result is refused, and never reaches a device.
    let refused = unsafe { function("").compile_with(|_| Ok(vec![1, 2, 3])) };
    assert!(refused.unwrap_err().to_string().contains("not SPIR-V"));
}

#[test]
fn render_uses_a_scenes_line_function_or_says_what_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let scene = r#"size = [32, 32]
        line_function = "green.glsl"
        key_color = { effect = 1 }
        character = [{ position = [8, 8], part = [{ image = "square.png" }] }]"#;
    fs::write(folder.path().join("scene.toml"), scene).unwrap();
    fs::write(folder.path().join("green.glsl"), "vec4 lineColor(LinePoint p) { return vec4(0, 1, 0, 1); }")
        .unwrap();
    image::RgbaImage::from_pixel(16, 16, image::Rgba(RED)).save(folder.path().join("square.png")).unwrap();
    let mut render = Command::new(env!("CARGO_BIN_EXE_ash-outline"));
    let output = render
        .current_dir(&folder)
        .args(["render", "scene.toml", "--validate", "-o", "out.png"])
        .output()
        .unwrap();
    let (message, picture) =
        (String::from_utf8_lossy(&output.stderr), image::open(folder.path().join("out.png")));
    if cfg!(feature = "shaderc") {
        assert_eq!(picture.expect(&message).to_rgba8()[(7, 16)].0, [0, 255, 0, 255]);
    } else {
        assert_eq!(output.status.code(), Some(1));
        assert!(
            picture.is_err() && message.contains("green.glsl") && message.contains("--features shaderc"),
            "{message}"
        );
    }
}
