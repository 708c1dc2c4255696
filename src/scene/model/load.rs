//! From a file to a [`Model`]. Meshes that the default scene does not show are not read.

use std::{collections::BTreeMap, ops::Range, path::Path};

use gltf::json::Root;

use super::{
    Draw, Model, Pose, Scratch,
    accessor::Accessors,
    animation::Animation,
    camera::{Camera, Lens},
    document,
    error::{Result, ensure, fault},
    files::{Buffers, Files, Read},
    material::Materials,
    primitive::{Primitive, reason_to_skip},
    tree::{Skin, Tree},
};

impl Model {
    /// Loads a `.gltf` or `.glb` file. `read` fetches it, and every file that it names.
    pub fn load(path: &Path, read: Read) -> Result<Self> {
        let file = read(path).map_err(|error| fault!("{error}"))?;
        let (root, binary_chunk) = document::parse(&file)?;
        let mut tree = Tree::read(&root)?;
        let shown = tree.shown(&root)?;
        let mut files = Files::beside(path, read);
        let buffers = Buffers::load(&root, binary_chunk, &mut files)?;
        let accessors = Accessors::open(&root, &buffers)?;

        let skins = each("skins", &root.skins, |_, skin| Skin::read(skin, &accessors))?;
        let animations = each("animations", &root.animations, |index, animation| {
            Animation::read(name_or_number([&animation.name], index), animation, &accessors, &mut tree)
        })?;
        let materials = Materials::new(&root, &buffers, files);
        let mut meshes = Meshes::new(&root, &accessors, materials);
        let mut draws = Vec::new();
        for &node in &shown {
            meshes.add_draws(node, &skins, &mut draws)?;
        }
        let mut warnings = meshes.warnings();
        if draws.is_empty() {
            warnings.push("its scene has no triangles to draw".into());
        }
        let cameras = cameras(&root, &shown, &mut warnings);
        let (primitives, textures) = (meshes.primitives, meshes.materials.textures);
        let model = Self { tree, skins, animations, primitives, textures, draws, cameras, warnings };
        model.check_rest_pose()?;
        Ok(model)
    }

    fn check_rest_pose(&self) -> Result<()> {
        let mut scratch = Scratch::default();
        self.pose(Pose::default(), &mut scratch);
        match self.tree.order.iter().find(|&&node| !scratch.world[node].is_finite()) {
            Some(node) => Err(fault!("nodes[{node}]: its transform times its parents' is not finite")),
            None => Ok(()),
        }
    }
}

fn each<S, T>(key: &str, sources: &[S], mut read: impl FnMut(usize, &S) -> Result<T>) -> Result<Vec<T>> {
    let read =
        |(index, source)| read(index, source).map_err(|error| error.under(format_args!("{key}[{index}]")));
    sources.iter().enumerate().map(read).collect()
}

fn name_or_number<const N: usize>(names: [&Option<String>; N], number: usize) -> String {
    names.into_iter().flatten().find(|name| !name.is_empty()).cloned().unwrap_or_else(|| number.to_string())
}

/// A broken camera costs only a warning, since most uses of a model never look through it.
fn cameras(root: &Root, shown: &[usize], warnings: &mut Vec<String>) -> Vec<Camera> {
    let mut cameras = Vec::new();
    for &node in shown {
        let Some(index) = root.nodes[node].camera else { continue };
        let camera = &root.cameras[index.value()];
        let name = name_or_number([&root.nodes[node].name, &camera.name], cameras.len());
        match Lens::read(camera) {
            Ok(lens) => cameras.push(Camera { name, node, lens }),
            Err(error) => warnings.push(format!("cameras[{index}] is skipped: {error}")),
        }
    }
    cameras
}

/// Reads each mesh when a node first shows it.
struct Meshes<'a> {
    root: &'a Root,
    accessors: &'a Accessors<'a>,
    materials: Materials<'a>,
    primitives: Vec<Primitive>,
    /// Each mesh's place in `primitives`.
    ranges: Vec<Option<Range<usize>>>,
    /// For each reason, the first primitive and how many there were.
    skipped: BTreeMap<&'static str, (String, usize)>,
}

impl<'a> Meshes<'a> {
    fn new(root: &'a Root, accessors: &'a Accessors<'a>, materials: Materials<'a>) -> Self {
        let ranges = vec![None; root.meshes.len()];
        Self { root, accessors, materials, primitives: Vec::new(), ranges, skipped: BTreeMap::new() }
    }

    fn add_draws(&mut self, node: usize, skins: &[Skin], draws: &mut Vec<Draw>) -> Result<()> {
        let source = &self.root.nodes[node];
        let Some(mesh) = source.mesh else { return Ok(()) };
        for primitive in self.read(mesh.value())? {
            let needed = self.primitives[primitive].joint_count;
            let skin = source.skin.filter(|_| needed > 0).map(|skin| skin.value());
            if let Some(skin) = skin {
                let (joint, count) = (needed - 1, skins[skin].0.len());
                ensure!(
                    joint < count,
                    "nodes[{node}]: joint {joint} of meshes[{mesh}] is out of range for the {count} joints of \
                     skins[{skin}]"
                );
            }
            draws.push(Draw { node, primitive, skin });
        }
        Ok(())
    }

    fn read(&mut self, mesh: usize) -> Result<Range<usize>> {
        if let Some(range) = &self.ranges[mesh] {
            return Ok(range.clone());
        }
        let first = self.primitives.len();
        for (index, source) in self.root.meshes[mesh].primitives.iter().enumerate() {
            let key = || format!("meshes[{mesh}].primitives[{index}]");
            if let Some(reason) = reason_to_skip(source) {
                self.skipped.entry(reason).or_insert_with(|| (key(), 0)).1 += 1;
                continue;
            }
            for coat in self.materials.coats(source.material)? {
                let primitive =
                    Primitive::read(source, coat, self.accessors).map_err(|error| error.under(key()))?;
                if !primitive.indices.is_empty() {
                    self.primitives.push(primitive);
                }
            }
        }
        Ok(self.ranges[mesh].insert(first..self.primitives.len()).clone())
    }

    fn warnings(&self) -> Vec<String> {
        let warning = |(reason, (first, count)): (_, &(String, usize))| {
            let others = if *count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            format!("skipped {first}{others}, with {reason}: only triangles are drawn")
        };
        self.skipped.iter().map(warning).collect()
    }
}
