//! One line for each public item, field, variant, method and trait implementation.

use std::collections::BTreeMap;

use quote::{ToTokens, quote};
use syn::{Attribute, Fields, ImplItem, Item, ItemImpl, Type, Visibility};

use crate::modules::{ItemPath, Modules, child, imports, name_of};

/// By the path that users write: where each is defined, unless that is in another crate.
type Exports = BTreeMap<ItemPath, Option<ItemPath>>;

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn text(tokens: impl ToTokens) -> String {
    let tight = [" ::", ":: ", " :", " ,", " ;", " <", "< ", "& ", " (", "# ", " ?"];
    let text =
        tight.iter().fold(tokens.to_token_stream().to_string(), |text, mark| text.replace(mark, mark.trim()));
    [(" >", ">"), (",)", ")"), (":(", ": ("), ("->(", "-> (")]
        .iter()
        .fold(text, |text, (from, to)| text.replace(from, to))
}

/// The attributes that users can observe.
fn marks(attributes: &[Attribute]) -> impl ToTokens + use<> {
    let matters = |attribute: &&Attribute| {
        ["cfg", "default", "derive", "non_exhaustive", "repr"]
            .iter()
            .any(|name| attribute.path().is_ident(name))
    };
    let kept = attributes.iter().filter(matters);
    quote!(#(#kept)*)
}

fn collect_exports(modules: &Modules, module: &[String], exports: &mut Exports) {
    for item in &modules.0[module] {
        if let Item::Use(item) = item {
            for (name, source) in imports(&item.tree, &[]).into_iter().filter(|_| is_public(&item.vis)) {
                let definition = modules.resolve(module, &source);
                let is_ours = source.len() > 1 && modules.resolve(module, &source[..1]).is_some();
                assert!(
                    name != "*" && definition.is_some() == is_ours,
                    "cannot follow `pub use` of {source:?}"
                );
                exports.insert(child(module, name), definition);
            }
        } else if let Some(name) = name_of(item).filter(|_| own_lines(item).is_some()) {
            let path = child(module, name);
            if let Item::Mod(_) = item {
                collect_exports(modules, &path, exports);
            }
            exports.insert(path.clone(), Some(path));
        }
    }
}

fn fields(fields: &Fields, all_public: bool) -> Vec<String> {
    let shown = fields.iter().zip(0..).filter(|(field, _)| all_public || is_public(&field.vis));
    let name =
        |field: &syn::Field, index: u32| field.ident.as_ref().map_or(index.to_string(), ToString::to_string);
    let mut lines: Vec<_> =
        shown.map(|(field, index)| format!("{}: {}", name(field, index), text(&field.ty))).collect();
    if lines.len() < fields.len() {
        lines.push("private fields".into());
    }
    lines
}

/// `None` for a private item.
fn own_lines(item: &Item) -> Option<Vec<String>> {
    let (visibility, attributes, head, members) = match item {
        Item::Mod(item) => (&item.vis, &item.attrs, quote!(mod), Vec::new()),
        Item::Fn(item) => (&item.vis, &item.attrs, item.sig.to_token_stream(), Vec::new()),
        Item::Const(syn::ItemConst { vis, attrs, ty, expr, .. }) => {
            (vis, attrs, quote!(const #ty = #expr), Vec::new())
        }
        Item::Type(syn::ItemType { vis, attrs, generics, ty, .. }) => {
            (vis, attrs, quote!(type #generics = #ty), Vec::new())
        }
        Item::Struct(item @ syn::ItemStruct { generics, .. }) => {
            (&item.vis, &item.attrs, quote!(struct #generics), fields(&item.fields, false))
        }
        Item::Enum(item @ syn::ItemEnum { generics, .. }) => {
            let variants = item.variants.iter().map(|variant| {
                let (marks, name) = (marks(&variant.attrs), &variant.ident);
                let value = variant.discriminant.iter().map(|(_, value)| value);
                let head = text(quote!(#marks #name #(= #value)*));
                if variant.fields.is_empty() {
                    head
                } else {
                    format!("{head} {{ {} }}", fields(&variant.fields, true).join(", "))
                }
            });
            (&item.vis, &item.attrs, quote!(enum #generics), variants.collect())
        }
        Item::Trait(syn::ItemTrait { vis, attrs, items, .. }) => {
            (vis, attrs, quote!(trait), items.iter().map(text).collect())
        }
        Item::Static(syn::ItemStatic { vis, attrs, ty, .. }) => (vis, attrs, quote!(static #ty), Vec::new()),
        _ => return None,
    };
    let marks = marks(attributes);
    is_public(visibility).then(|| [vec![text(quote!(#marks #head))], members].concat())
}

fn impl_lines(block: &ItemImpl) -> Vec<String> {
    let block_marks = marks(&block.attrs);
    if let Some((_, name, _)) = &block.trait_ {
        let own_type = &block.self_ty;
        return vec![text(quote!(#block_marks impl #name for #own_type))];
    }
    let member = |member: &ImplItem| match member {
        ImplItem::Fn(syn::ImplItemFn { vis, attrs, sig, .. }) if is_public(vis) => {
            Some((marks(attrs), quote!(#sig)))
        }
        ImplItem::Const(syn::ImplItemConst { vis, attrs, ident, ty, .. }) if is_public(vis) => {
            Some((marks(attrs), quote!(const #ident: #ty)))
        }
        _ => None,
    };
    block
        .items
        .iter()
        .filter_map(member)
        .map(|(marks, head)| text(quote!(#block_marks #marks #head)))
        .collect()
}

pub fn describe(modules: &Modules) -> Vec<String> {
    let mut exports = Exports::new();
    collect_exports(modules, &[], &mut exports);
    let mut implemented = BTreeMap::<ItemPath, Vec<String>>::new();
    for (module, items) in &modules.0 {
        let resolve = |path: &syn::Path| {
            modules.resolve(
                module,
                &path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>(),
            )
        };
        for item in items {
            let Item::Impl(block) = item else { continue };
            let Type::Path(own_type) = &*block.self_ty else { continue };
            let our_trait = block.trait_.as_ref().and_then(|(_, name, _)| resolve(name));
            let is_visible =
                our_trait.is_none() || exports.values().any(|definition| *definition == our_trait);
            if let Some(definition) = resolve(&own_type.path).filter(|_| is_visible) {
                implemented.entry(definition).or_default().extend(impl_lines(block));
            }
        }
    }
    implemented.values_mut().for_each(|lines| lines.sort());
    let lines = exports.iter().flat_map(|(path, definition)| {
        let lines = definition.as_ref().map_or(vec!["from another crate".into()], |definition| {
            let own = modules.item(definition).and_then(own_lines).unwrap();
            [own, implemented.get(definition).cloned().unwrap_or_default()].concat()
        });
        lines.into_iter().map(|line| format!("{}: {line}", path.join("::")))
    });
    lines.collect()
}
