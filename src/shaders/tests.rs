//! The committed SPIR-V against its sources, and against the Rust structs that feed it.

use std::{collections::BTreeMap, fs, path::Path};

use sha2::{Digest, Sha256};
use spirv::{Decoration, Op};

use super::{COMMITTED, Shaders};
use crate::{
    passes::{
        distance::{LayerRecord, RoundRecord, composite::Selection},
        key_color::KeyRule,
        parts::BatchConstants,
    },
    plan::records::{LightRecord, LineRecord, PartRecord, ViewRecord},
};

const HASHES: &str = include_str!("../../shaders/spirv/sources.sha256");

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_spirv_was_compiled_from_todays_sources() {
    for (recorded, path) in HASHES.lines().map(|line| line.split_once("  ").unwrap()) {
        let found = format!("{:x}", Sha256::digest(fs::read(root().join(path)).unwrap()));
        assert_eq!(found, recorded, "{path} has changed: run scripts/shaders");
    }
    for folder in ["shaders", "shaders/include"] {
        let files = fs::read_dir(root().join(folder)).unwrap().map(Result::unwrap);
        for file in files.filter(|entry| entry.path().is_file()) {
            let path = format!("{folder}/{}", file.file_name().display());
            assert!(HASHES.lines().any(|line| line.ends_with(&path)), "{path} is new: run scripts/shaders");
        }
    }
}

#[test]
fn every_listed_program_is_built_in() {
    let lines = include_str!("../../shaders/programs.txt").lines().filter(|line| !line.starts_with('#'));
    let listed: Vec<_> = lines.filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(listed, COMMITTED.iter().map(|(name, _)| *name).collect::<Vec<_>>());
}

/// Each one's operation and operands.
fn instructions(program: &str) -> Vec<(Option<Op>, Vec<u32>)> {
    let code = Shaders::default().spirv(program).unwrap();
    let (mut rest, mut all) = (&code[5..], Vec::new());
    while let Some(&first) = rest.first() {
        let (words, after) = rest.split_at((first >> 16) as usize);
        all.push((Op::from_u32(first & 0xffff), words[1..].to_vec()));
        rest = after;
    }
    all
}

#[test]
fn programs_that_place_parts_have_an_invariant_position() {
    for program in ["color.vert", "stencil.vert", "distance_mask.vert"] {
        let code = instructions(program);
        let decorated = |with: &[u32]| {
            let mut decorations = code.iter().filter(|(op, _)| *op == Some(Op::Decorate));
            decorations.find(|(_, operands)| operands[1..] == *with).map(|(_, operands)| operands[0])
        };
        let position = decorated(&[Decoration::BuiltIn as u32, spirv::BuiltIn::Position as u32]);
        assert!(position.is_some() && position == decorated(&[Decoration::Invariant as u32]), "{program}");
    }
}

/// The member offsets of each struct in a program, and its stride if there is an array of it.
fn layouts(program: &str) -> Vec<(Vec<usize>, Option<usize>)> {
    let (mut offsets, mut strides, mut elements) =
        (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new(), BTreeMap::new());
    for (op, operands) in instructions(program) {
        match (op, &operands[..]) {
            (Some(Op::MemberDecorate), &[id, _, kind, offset]) if kind == Decoration::Offset as u32 => {
                offsets.entry(id).or_default().push(offset as usize)
            }
            (Some(Op::Decorate), &[id, kind, stride]) if kind == Decoration::ArrayStride as u32 => {
                strides.insert(id, stride as usize);
            }
            (Some(Op::TypeArray | Op::TypeRuntimeArray), &[id, element, ..]) => {
                _ = elements.insert(element, id)
            }
            _ => {}
        }
    }
    let stride = |id| strides.get(elements.get(&id)?).copied();
    offsets.into_iter().map(|(id, offsets)| (offsets, stride(id))).collect()
}

#[test]
fn shared_structs_are_laid_out_as_in_the_spirv() {
    let shared = [
        ("color.vert", PartRecord::OFFSETS, Some(size_of::<PartRecord>())),
        ("color.vert", ViewRecord::OFFSETS, None),
        ("color.frag", LightRecord::OFFSETS, Some(size_of::<LightRecord>())),
        ("distance_mask.vert", BatchConstants::OFFSETS, None),
        ("distance_search_by_id.comp", LineRecord::OFFSETS, Some(size_of::<LineRecord>())),
        ("distance_search_by_id.comp", RoundRecord::OFFSETS, None),
        ("distance_search_by_id.comp", LayerRecord::OFFSETS, Some(size_of::<LayerRecord>())),
        ("distance_composite.frag", Selection::OFFSETS, None),
        ("key_color.frag", KeyRule::OFFSETS, None),
    ];
    for (program, offsets, stride) in shared {
        let found = layouts(program);
        assert!(
            found.contains(&(offsets.to_vec(), stride)),
            "{program} has no {offsets:?}, {stride:?} in {found:?}"
        );
    }
}
