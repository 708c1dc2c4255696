//! `bench`.

use crate::support::*;

#[test]
fn every_method_gets_a_row_with_its_passes_and_the_cpu_gets_three() {
    let folder = Folder::new();
    let arguments = "bench --frames 2 --sizes 96x64,128x72 --widths 3 --characters 1,20 --model model.gltf --json out/bench.json";
    folder.write_model(1);
    folder.save("0.png", &filled(2, 2, ART));
    let table = folder.succeed(arguments);
    assert_mentions(
        &table,
        &["128x72", "stencil", "key-color", "distance", "10000 moving parts", "200 animated"],
    );

    let report = folder.json("out/bench.json");
    let [gpu, cpu] = ["gpu", "cpu"].map(|table| report[table].as_array().unwrap());
    assert_eq!([gpu.len(), cpu.len()], [2 * 2 * 4, 3]);
    for row in gpu {
        let [line, line_p95, frame] =
            ["line_us", "line_p95_us", "frame_us"].map(|key| row[key].as_f64().unwrap());
        assert_eq!(line > 0.0, row["method"] != "none", "{row}");
        assert!(line <= line_p95 && line < frame && row["frames"] == 2, "{row}");
    }
    let passes = gpu[5]["passes"].as_array().unwrap();
    assert!(passes.iter().any(|pass| pass["name"] == "stencil-mark" && pass["draws"] == 1), "{passes:?}");
    assert_eq!(cpu[0]["parts"], 10_000);
    assert!(cpu.iter().all(|row| row["both_us"].as_f64() > row["record_us"].as_f64()));
}

#[test]
fn a_missing_model_is_named_before_anything_is_timed() {
    let [table, error] = finish(&mut Folder::new().command("bench --model absent.glb"), 1);
    assert_eq!(table, "");
    assert_mentions(&error, &["absent.glb"]);
}
