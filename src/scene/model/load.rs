//! From a file to a [`Model`]. Meshes that the default scene does not show are not read.

use std::{ops::Range, path::Path};

use gltf::json::{self, Root, mesh::Semantic, validation::Checked::Valid};

use super::{
    Draw, Model, Pose, Scratch,
    accessor::Accessors,
    animation::Animation,
    camera::{Camera, Lens},
    document::{self, Document},
    draco,
    error::{Result, ensure, fault},
    files::{Buffers, Files, Read},
    images::Images,
    instancing::{Instancing, Replica},
    material::Materials,
    meshopt, name_or_number,
    primitive::{Primitive, reason_to_skip},
    tree::{Skin, Tree},
    vrm,
    warnings::Warnings,
};

/// Less is the noise of an exporter's rounding.
const NOTICEABLE_WEIGHT: f32 = 0.01;

impl Model {
    /// Loads a `.gltf`, `.glb` or `.vrm` file. `read` fetches it, and every file that it names.
    pub fn load(path: &Path, read: Read) -> Result<Self> {
        let file = read(path).map_err(|error| fault!("{error}"))?;
        let mut warnings = Warnings::default();
        let Document { mut root, binary_chunk, switches, translations } =
            document::parse(&file, &mut warnings)?;
        let mut tree = Tree::read(&root)?;
        let shown = tree.shown(&root)?;
        let mut files = Files::beside(path, read);
        let named = files.named_by(&root).collect();
        let mut buffers = Buffers::load(&root, binary_chunk, &mut files)?;
        meshopt::unpack(&root, &mut buffers)?;
        draco::unpack(&mut root, &shown, &mut buffers)?;
        let accessors = Accessors::open(&root, &buffers)?;

        let skins = each("skins", &root.skins, |_, skin| Skin::read(skin, &accessors))?;
        let animations = each("animations", &root.animations, |index, animation| {
            let is_switch = |channel| switches.contains(&[index, channel]);
            Animation::read(
                name_or_number([&animation.name], index),
                animation,
                is_switch,
                &accessors,
                &mut tree,
            )
        })?;
        let materials = Materials::new(&root, Images::new(&root, &buffers, files));
        let mut meshes = Meshes::new(&root, &accessors, materials, warnings);
        for &node in &shown {
            meshes.add_draws(node, &skins)?;
        }
        let Meshes { materials, primitives, replicas, draws, warnings, .. } = meshes;
        let mut warnings = warnings.finish();
        if draws.is_empty() {
            warnings.push("its scene has no triangles to draw".into());
        }
        let cameras = cameras(&root, &shown, &mut warnings);
        if let Some(&Draw { node, skin, .. }) = draws.first() {
            tree.anchor_at(skin.map_or(node, |skin| skins[skin].0[0].0), &translations);
        }
        let model = Self {
            tree: tree.into(),
            skins: skins.into(),
            animations: animations.into(),
            primitives: primitives.into(),
            textures: materials.images.decode()?.into_iter().map(Into::into).collect(),
            replicas: replicas.into(),
            draws: draws.into(),
            cameras: cameras.into(),
            material_names: root
                .materials
                .iter()
                .enumerate()
                .map(|(index, it)| name_or_number([&it.name], index))
                .collect(),
            front: vrm::front(&root),
            warnings: warnings.into(),
            files: named,
        };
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
    replicas: Vec<Replica>,
    draws: Vec<Draw>,
    warnings: Warnings,
}

impl<'a> Meshes<'a> {
    fn new(
        root: &'a Root,
        accessors: &'a Accessors<'a>,
        materials: Materials<'a>,
        warnings: Warnings,
    ) -> Self {
        let ranges = vec![None; root.meshes.len()];
        let (primitives, replicas, draws) = Default::default();
        Self { root, accessors, materials, primitives, ranges, replicas, draws, warnings }
    }

    /// The place in `replicas` of a node's instances, if it has any.
    fn add_replicas(&mut self, node: &json::Node) -> Result<Option<Range<usize>>> {
        let Some(instancing) = Instancing::of(node)? else { return Ok(None) };
        let first = self.replicas.len();
        self.replicas.extend(instancing.replicas(self.root, self.accessors)?);
        Ok(Some(first..self.replicas.len()))
    }

    fn add_draws(&mut self, node: usize, skins: &[Skin]) -> Result<()> {
        let source = &self.root.nodes[node];
        let Some(mesh) = source.mesh else { return Ok(()) };
        let mut replicas =
            self.add_replicas(source).map_err(|error| error.under(format_args!("nodes[{node}]")))?;
        if replicas.take_if(|_| source.skin.is_some()).is_some() {
            let reason =
                ": EXT_mesh_gpu_instancing is left out where there is a skin, so the mesh shows once";
            self.warnings.add(format_args!("nodes[{node}]"), reason);
        }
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
            let draw = |replica| Draw { node, primitive, skin, replica };
            match replicas.clone() {
                Some(replicas) => self.draws.extend(replicas.map(Some).map(draw)),
                None => self.draws.push(draw(None)),
            }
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
                self.warnings.add(
                    format_args!("skipped {}", key()),
                    &format!(", with {reason}: only triangles are drawn"),
                );
                continue;
            }
            for coat in self.materials.coats(source.material, &mut self.warnings)? {
                if let Some((_, mapping)) = coat.texture
                    && !source.attributes.contains_key(&Valid(Semantic::TexCoords(mapping.set)))
                {
                    let set = mapping.set;
                    self.warnings.add(
                        key(),
                        &format!(": the material needs TEXCOORD_{set}, so one texel covers it all"),
                    );
                }
                let primitive =
                    Primitive::read(source, coat, self.accessors).map_err(|error| error.under(key()))?;
                if primitive.dropped_weight > NOTICEABLE_WEIGHT {
                    self.warnings.add(
                        key(),
                        ": a vertex follows only its four heaviest joints, and JOINTS_1 gives more",
                    );
                }
                if !primitive.indices.is_empty() {
                    self.primitives.push(primitive);
                }
            }
        }
        Ok(self.ranges[mesh].insert(first..self.primitives.len()).clone())
    }
}
