//! The crate's modules as parsed source, and where each name in them is defined.

use std::{collections::BTreeMap, fs, path::Path};

use syn::{Item, UseTree};

/// Names from the crate's root.
pub type ItemPath = Vec<String>;

pub struct Modules(pub BTreeMap<ItemPath, Vec<Item>>);

pub fn child(path: &[String], name: impl ToString) -> ItemPath {
    [path, &[name.to_string()]].concat()
}

pub fn name_of(item: &Item) -> Option<String> {
    let ident = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Mod(item) => &item.ident,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(ident.to_string())
}

/// Each name that a `use` brings in, with the path that it stands for.
pub fn imports(tree: &UseTree, prefix: &[String]) -> Vec<(String, ItemPath)> {
    match tree {
        UseTree::Path(path) => imports(&path.tree, &child(prefix, &path.ident)),
        UseTree::Name(name) if name.ident == "self" => {
            vec![(prefix[prefix.len() - 1].clone(), prefix.to_vec())]
        }
        UseTree::Name(name) => vec![(name.ident.to_string(), child(prefix, &name.ident))],
        UseTree::Rename(rename) => vec![(rename.rename.to_string(), child(prefix, &rename.ident))],
        UseTree::Group(group) => group.items.iter().flat_map(|tree| imports(tree, prefix)).collect(),
        UseTree::Glob(_) => vec![("*".into(), prefix.to_vec())],
    }
}

impl Modules {
    pub fn load(root: &Path) -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.add(Vec::new(), parse(root), root.parent().unwrap());
        crate::macros::expand(&mut modules);
        modules
    }

    fn add(&mut self, path: ItemPath, items: Vec<Item>, folder: &Path) {
        for item in &items {
            let Item::Mod(module) = item else { continue };
            if module.ident == "tests" {
                continue;
            }
            let folder = folder.join(module.ident.to_string());
            let file =
                [folder.join("mod.rs"), folder.with_extension("rs")].into_iter().find(|file| file.exists());
            let inline = module.content.as_ref().map(|(_, items)| items.clone());
            self.add(child(&path, &module.ident), inline.unwrap_or_else(|| parse(&file.unwrap())), &folder);
        }
        self.0.insert(path, items);
    }

    /// Follows a path, as written in `module`, to its definition. `None` if that is in another crate.
    pub fn resolve(&self, module: &[String], written: &[String]) -> Option<ItemPath> {
        written.iter().try_fold(module.to_vec(), |at, name| match name.as_str() {
            "crate" => Some(Vec::new()),
            "self" => Some(at),
            "super" => Some(at[..at.len() - 1].to_vec()),
            _ if self.item(&child(&at, name)).is_some() => Some(child(&at, name)),
            _ => {
                let uses = self
                    .0
                    .get(&at)?
                    .iter()
                    .filter_map(|item| if let Item::Use(item) = item { Some(item) } else { None });
                let (_, source) = uses
                    .flat_map(|item| imports(&item.tree, &[]))
                    .find(|(alias, source)| alias == name && source[0] != *name)?;
                self.resolve(&at, &source)
            }
        })
    }

    pub fn item(&self, path: &[String]) -> Option<&Item> {
        let (name, module) = path.split_last()?;
        self.0.get(module)?.iter().find(|item| name_of(item).as_ref() == Some(name))
    }
}

fn parse(file: &Path) -> Vec<Item> {
    syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap().items
}
