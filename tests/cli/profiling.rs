//! `--stats`, `--trace`, `--passes` and `--capture`.

use std::process::Command;

use serde_json::Value;

use crate::support::*;

const MAIN_PASSES: [&str; 5] = ["stencil-mark", "opaque", "stencil-outline", "transparent", "key-color"];

fn pass_names(report: &Value) -> Vec<&str> {
    report["passes"].as_array().unwrap().iter().map(|pass| pass["name"].as_str().unwrap()).collect()
}

#[test]
fn the_report_times_each_pass_in_order() {
    let folder = Folder::with_scene(ALL_METHODS_SCENE);
    folder.succeed("render scene.toml --frames 5 --stats stats.json");
    let report = folder.json("stats.json");
    let mut names = pass_names(&report);
    assert!(names.contains(&"distance-mask") && !names.contains(&"upload"), "{names:?}");
    names.retain(|name| MAIN_PASSES.contains(name));
    assert_eq!(names, MAIN_PASSES);
    assert_eq!(report["frames"], 5);
    for figure in [&report["frame_us"], &report["record_us"], &report["memory_bytes"]["distance_scratch"]] {
        assert!(figure.as_f64().unwrap() > 0.0, "{report}");
    }
    for pass in report["passes"].as_array().unwrap() {
        assert!(pass["gpu_us"].as_f64() <= report["frame_us"].as_f64(), "{report}");
        assert!(pass["draws"] == 1 || !MAIN_PASSES[..3].contains(&pass["name"].as_str().unwrap()), "{pass}");
    }
}

#[test]
fn the_trace_nests_every_pass_in_its_frame() {
    let folder = Folder::with_scene(ALL_METHODS_SCENE);
    folder.succeed("render scene.toml --frames 3 --trace trace.json");
    let trace = folder.json("trace.json");
    let spans = |name: &str| -> Vec<[f64; 2]> {
        let named = trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["name"] == name);
        let numbers = named.map(|event| ["ts", "dur"].map(|key| event[key].as_f64().unwrap()));
        numbers.map(|[start, length]| [start, start + length]).collect()
    };
    assert_eq!(spans("record").len(), 3);
    for name in MAIN_PASSES {
        assert_eq!(spans(name).len(), 3, "{name}");
        for (pass, frame) in spans(name).into_iter().zip(spans("frame")) {
            assert!(frame[0] <= pass[0] && pass[1] <= frame[1] + 1e-6, "{name}: {pass:?} in {frame:?}");
        }
    }
}

#[test]
fn passes_show_each_attachment_as_it_fills() {
    for target in ["", "samples = 4", "samples = 4\ncolor_space = 'gamma'"] {
        let folder = Folder::with_scene(&format!("{target}{ALL_METHODS_SCENE}"));
        let finished = folder.draw("render scene.toml --passes passes --stats stats.json");
        let (report, files) = (folder.json("stats.json"), folder.names("passes"));
        let names = pass_names(&report);
        let file = |pass: &str, attachment: &str| {
            let number = names.iter().position(|name| *name == pass).unwrap() + 1;
            format!("{number:02}-{pass}-{attachment}.png")
        };
        for pass in &names {
            assert!(
                ["color", "depth", "stencil"].iter().all(|name| files.contains(&file(pass, name))),
                "{files:?}"
            );
        }
        let after = |pass, attachment| folder.picture(&format!("passes/{}", file(pass, attachment)));
        let (line, body, wall, ground) = ([14, 24], [24, 24], [104, 24], [2, 2]);

        let marks = after("stencil-mark", "stencil");
        assert_ne!(marks[line.into()].0, BLACK);
        assert_pixels(&marks, &[(body, BLACK), (ground, BLACK)]);
        assert_pixels(&after("stencil-mark", "color"), &[(line, BLUE), (wall, BLUE)]);
        assert_pixels(&after("opaque", "depth"), &[(wall, WHITE), (line, BLACK)]);
        assert_pixels(&after("stencil-outline", "depth"), &[(wall, WHITE), (line, [64, 64, 64, 255])]);
        assert_pixels(&after("stencil-outline", "color"), &[(line, RED), (body, BLUE), (wall, ART)]);
        let mask = after("distance-mask", "mask");
        let in_mask = |x, y| mask[(x, y)].0 != BLACK;
        assert!(in_mask(56, 16) && in_mask(71, 31) && !in_mask(53, 24) && !in_mask(24, 24));
        assert_eq!(after("key-color", "color"), finished);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn renderdoc_replays_a_capture_with_its_labels_names_and_state() {
    let folder = Folder::with_scene(ALL_METHODS_SCENE);
    let picture = folder.draw("render scene.toml --capture deep/one.frame.rdc --stats stats.json");
    assert_pixels(&picture, &[([14, 24], RED)]);
    assert_eq!(folder.names("deep"), ["one.frame.rdc"]);
    // RenderDoc's module is built for the system's own Python.
    let mut replay = Command::new("/usr/bin/python3");
    replay.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/replay.py"));
    let [json, _] = finish(replay.arg(folder.path("deep/one.frame.rdc")), 0);
    let replayed: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(replayed["unnamed"], serde_json::json!([]));

    let draws = replayed["draws"].as_array().unwrap();
    let report = folder.json("stats.json");
    let reported = report["passes"].as_array().unwrap().iter();
    let reported = reported.flat_map(|pass| vec![&pass["name"]; pass["draws"].as_u64().unwrap() as usize]);
    assert_eq!(draws.iter().map(|draw| &draw["label"]).collect::<Vec<_>>(), reported.collect::<Vec<_>>());

    let state = |label: &str| &draws.iter().find(|draw| draw["label"] == label).unwrap()["state"];
    let stencil = |test, pass| {
        serde_json::json!(vec![serde_json::json!({ "test": test, "pass": pass, "reference": 5 }); 2])
    };
    let (mark, outline, key) = (state("stencil-mark"), state("stencil-outline"), state("key-color"));
    assert_eq!(mark["stencil"], stencil("AlwaysTrue", "Replace"));
    assert!(mark["color_writes"] == false && mark["depth_writes"] == false, "{mark}");
    assert_eq!(outline["stencil"], stencil("Equal", "Keep"));
    assert!(outline["depth_test"] == "LessEqual" && outline["depth_writes"] == true, "{outline}");
    assert!(key["vertices"] == 3 && key["stencil"].is_null() && key["depth_test"].is_null(), "{key}");
}
