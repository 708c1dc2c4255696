//! Seeded damage to good files. Each result must be an error that names a file, or a scene that poses.
//! `MUTATIONS=100000` runs a longer campaign.

use ash_outline::{
    DrawList,
    scene::{Flipbook, Scene, Sheet},
};
use fastrand::Rng;

use crate::{every_key, repacking, samples, support::*};

#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "0", "-1", "1", "0.5", "1e9", "-1e9", "1e-30", "1e39", "nan", "inf", "300", "4294967295", "99999999999999999999",
    "true", "null", "\"\"", "\"none\"", "[]", "{}", "[0, 0]", "[0, 1, 0]", ",", ":", "\n", "\n\n", "\\", "\u{e9}", "\0",
];

fn mutate(rng: &mut Rng, text: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    let letters: Vec<char> = text.chars().collect();
    let mut words: Vec<String> =
        letters.chunk_by(|&a, &b| is_word(a) && is_word(b)).map(String::from_iter).collect();
    let numbers: Vec<_> = (0..words.len()).filter(|&index| words[index].parse::<f64>().is_ok()).collect();
    for _ in 0..rng.usize(1..4) {
        let (here, there) = (rng.usize(..words.len()), rng.usize(..words.len()));
        match rng.u8(..12) {
            0 => words[here].clear(),
            1 => words.swap(here, there),
            2 => words[here..].iter_mut().for_each(String::clear),
            3 => words[here] = rng.choice(TOKENS).unwrap().to_string(),
            // Mostly numbers for numbers, or little would get past the syntax.
            _ => words[*rng.choice(&numbers).unwrap()] = rng.choice(&TOKENS[..13]).unwrap().to_string(),
        }
    }
    let mut lines: Vec<_> = words.concat().split('\n').map(String::from).collect();
    if rng.bool() {
        lines.remove(rng.usize(..lines.len()));
    }
    lines.join("\n")
}

fn rounds() -> u64 {
    std::env::var("MUTATIONS").map_or(400, |rounds| rounds.parse().unwrap())
}

fn campaign(folder: &Folder, victim: &str, scene: &str) {
    let good = std::fs::read_to_string(folder.path(victim)).unwrap();
    let rounds = rounds();
    let (mut loaded, mut list) = (0, DrawList::new());
    for seed in 0..rounds {
        let text = mutate(&mut Rng::with_seed(seed), &good);
        folder.write(victim, &text);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            match Scene::open(folder.path(scene)) {
                Err(error) => assert!(
                    blames(&error, &folder.path("")) && error.to_string().contains(": line "),
                    "{error}"
                ),
                Ok(scene) => {
                    loaded += 1;
                    staged(&scene, |stage, _| stage.pose(&scene, 0.7, &mut list).unwrap());
                    assert!(
                        list.characters_mut()
                            .iter()
                            .all(|character| character.outline.is_none_or(|line| line.check().is_ok()))
                    );
                    assert!(
                        scene.view_projection(0.7).as_flattened().iter().all(|number| number.is_finite())
                    );
                    assert!(scene.duration().is_finite());
                }
            }
        }));
        assert!(outcome.is_ok(), "seed {seed}:\n{text}");
    }
    folder.write(victim, good);
    assert!((rounds / 50..rounds).contains(&loaded), "{loaded} of {rounds} damaged copies of {victim} load");
}

#[test]
fn damaged_scene_files_never_panic() {
    let folder = Folder::new();
    for (name, _) in every_key::write_fixture(&folder).iter().filter(|(name, _)| *name != every_key::PRESETS)
    {
        campaign(&folder, name, name);
    }
}

#[test]
fn damaged_atlases_never_panic() {
    let folder = Folder::new();
    for atlas in ["sheet.json", "sheet.atlas", "sheet.xml"] {
        folder.write(
            "scene.toml",
            format!("character = [{{ part = [{{ atlas = '{atlas}', frames = '' }}] }}]"),
        );
        campaign(&folder, atlas, "scene.toml");
    }
}

#[test]
fn a_damaged_atlas_is_refused_or_repacks_to_the_same_frames() {
    let folder = Folder::new();
    for (name, good) in repacking::RICH {
        let mut repacked = 0;
        for seed in 0..rounds() {
            let text = mutate(&mut Rng::with_seed(seed), good);
            let path = folder.write(name, &text);
            let outcome = std::panic::catch_unwind(|| match Sheet::open(&path) {
                Ok(sheet) if sheet.pictures().unwrap().iter().all(|picture| picture.size() < [99, 99]) => {
                    repacking::grown(&folder, &sheet, &format!("out/{name}")).is_some()
                }
                Ok(_) => false,
                Err(error) => blames(&error, &folder.path("")).then_some(false).unwrap(),
            });
            repacked += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{text}")));
        }
        assert!((rounds() / 50..rounds()).contains(&repacked), "{repacked} damaged copies of {name} repack");
    }
}

fn damage(rng: &mut Rng, good: &[u8]) -> Vec<u8> {
    let mut bytes = good.to_vec();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..bytes.len());
        match rng.u8(..12) {
            0 => bytes.truncate(at + 1),
            1 => bytes.insert(at, rng.u8(..)),
            2..6 => bytes[at] = rng.u8(..),
            _ => bytes[at] = rng.choice([0, 1, 2, 3, 0x7f, 0x80, 0xff]).unwrap(),
        }
    }
    samples::with_right_checksums(bytes)
}

#[test]
fn damaged_pictures_never_panic() {
    let folder = Folder::new();
    for (name, good) in samples::every_reader() {
        let mut loaded = 0;
        for seed in 0..rounds() {
            let path = folder.write(name, damage(&mut Rng::with_seed(seed), &good));
            let outcome = std::panic::catch_unwind(|| {
                match Flipbook::open(&path, None).and_then(|book| frames_of(&book)) {
                    Ok(frames) => frames.iter().all(|(frame, _)| frame.size() == frames[0].0.size()),
                    Err(error) => blames(&error, &folder.path("")).then_some(false).unwrap(),
                }
            });
            loaded += u64::from(outcome.unwrap_or_else(|_| panic!("{name}, seed {seed}")));
        }
        assert!((rounds() / 50..rounds()).contains(&loaded), "{loaded} damaged copies of {name} load");
    }
}
