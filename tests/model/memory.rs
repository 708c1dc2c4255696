//! What posing and refusing a model ask of the heap.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use ash_outline::{DrawList, scene::Scene};
use glam::Mat4;
use serde_json::json;

use crate::{builder::Gltf, studio::*};

thread_local!(static REQUESTED: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        REQUESTED.set(REQUESTED.get() + layout.size());
        // SAFETY: the caller keeps `alloc`'s contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn bytes_requested_by(work: impl FnOnce()) -> usize {
    let before = REQUESTED.get();
    work();
    REQUESTED.get() - before
}

#[test]
fn posing_a_crowd_allocates_nothing_once_warm() {
    let mut gltf = painted(Gltf::square, Mat4::IDENTITY, ART);
    let (joints, weights) = (gltf.accessor(&[[0_u8; 4]; 4]), gltf.accessor(&[[0.25_f32; 4]; 4]));
    let primitive = &mut gltf.json["meshes"][0]["primitives"][0];
    (primitive["attributes"]["JOINTS_0"], primitive["attributes"]["WEIGHTS_0"]) =
        (joints.into(), weights.into());
    primitive["targets"] = json!([{ "POSITION": 0 }]);
    let joint = gltf.push("nodes", json!({}));
    gltf.json["nodes"][0]["skin"] = gltf.push("skins", json!({ "joints": [joint] })).into();
    gltf.animate((joint, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], [1.0; 3]]);
    gltf.animate((0, "weights"), "LINEAR", &[0.0, 1.0], &[[0.5], [1.0]]);

    let studio = Studio::new();
    let crowd = "instances = { count = 200, area = [9, 9], time_offsets = 1 }";
    let (scene, mut list) = (studio.scene(&(studio.character("figure", &gltf) + crowd)), DrawList::new());
    let mut stage = scene.upload(offscreen().assets()).unwrap();
    assert!(bytes_requested_by(|| stage.pose(&scene, 0.0, &mut list).unwrap()) > 0);
    let steady = bytes_requested_by(|| {
        (1..50).for_each(|frame| stage.pose(&scene, frame as f32 / 30.0, &mut list).unwrap())
    });
    assert_eq!((steady, list.parts().len()), (0, 200));
}

#[test]
fn an_absurd_count_is_refused_by_name_within_a_megabyte() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge ❤.gltf");
    for (count, has_data) in [(1_u64 << 25, false), (1 << 22, true), (1 << 60, true)] {
        let mut gltf = painted(Gltf::cube, Mat4::IDENTITY, ART);
        gltf.json["accessors"][0]["count"] = count.into();
        if !has_data {
            gltf.json["accessors"][0]["bufferView"].take();
        }
        std::fs::write(&path, gltf.text(None)).unwrap();
        let mut message = String::new();
        let requested = bytes_requested_by(|| message = Scene::open(&path).unwrap_err().to_string());
        assert!(message.contains("huge ❤.gltf") && message.contains(&count.to_string()), "{message}");
        assert!(requested < 1 << 20, "{requested} bytes went into: {message}");
    }
}
