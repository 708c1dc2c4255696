//! Raw handles and GLSL, which nothing can check. Their safe calls are deprecated for `unsafe` twins.

use ash_outline::standalone::Offscreen;
use quote::ToTokens;
use syn::{ImplItem, ImplItemFn, Item};

use crate::support::{assert_draws_red, on_a_device, red_target, settings, showing};

fn public_methods(source: &str) -> Vec<ImplItemFn> {
    let blocks = syn::parse_file(source).unwrap().items.into_iter();
    let members = blocks.flat_map(|item| if let Item::Impl(block) = item { block.items } else { Vec::new() });
    let methods =
        members.filter_map(|member| if let ImplItem::Fn(method) = member { Some(method) } else { None });
    methods.filter(|method| matches!(method.vis, syn::Visibility::Public(_))).collect()
}

/// By the sources, since `compile` is not built without shaderc.
#[test]
fn every_safe_way_to_lend_or_to_compile_is_deprecated_for_an_unsafe_twin() {
    let sources = [include_str!("../../src/assets/mod.rs"), include_str!("../../src/shaders/source.rs")];
    let methods = sources.map(public_methods).concat();
    let mut safe_ways = Vec::new();
    for method in methods.iter().filter(|method| method.sig.unsafety.is_none()) {
        let (name, signature) = (method.sig.ident.to_string(), method.sig.to_token_stream().to_string());
        if ["LentTexture", "LentMesh", "Shaders"].iter().any(|unchecked| signature.contains(unchecked)) {
            let twin = format!("{name}_unchecked");
            let mut marks = method.attrs.iter().map(|mark| mark.to_token_stream().to_string());
            assert!(marks.any(|mark| mark.contains("deprecated (") && mark.contains(&twin)), "{name}");
            assert!(
                methods.iter().any(|other| other.sig.ident == twin && other.sig.unsafety.is_some()),
                "{twin}"
            );
            safe_ways.push(name);
        }
    }
    assert_eq!(safe_ways, ["lend_texture", "lend_mesh", "compile"]);
}

#[test]
fn the_twin_lends_an_image() {
    on_a_device(|gpu| {
        let ((mut owner, list), mut borrower) = (red_target(gpu)?, Offscreen::new(gpu)?);
        owner.draw(&settings(), &list)?;
        // SAFETY: the owner outlives the one frame that draws its image.
        let lent = unsafe { borrower.assets().lend_texture_unchecked(&owner.texture().unwrap()) }?;
        assert_draws_red(&mut borrower, &showing(lent));
        Ok(())
    });
}
