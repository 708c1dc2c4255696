//! Expands the macros that define public items. A public name from any other macro fails the test.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Item, Token, Variant, parse::Parser, punctuated::Punctuated};

use crate::modules::Modules;

/// Each has one rule, and takes a list of documented names.
const MACROS: [&str; 3] = ["list_id", "passes", "slot_id"];

fn template(modules: &Modules, name: &str) -> TokenStream {
    let body = modules.0.values().flatten().find_map(|item| match item {
        Item::Macro(item) if *item.ident.as_ref()? == name => item.mac.tokens.clone().into_iter().nth(3),
        _ => None,
    });
    let Some(TokenTree::Group(body)) = body else { panic!("no macro {name}") };
    body.stream()
}

/// Every variable stands for the name, and repeated attributes are left out.
fn transcribe(template: TokenStream, names: &[Ident]) -> TokenStream {
    let is = |token: &TokenTree, mark| matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark);
    let (mut tokens, mut output) = (template.into_iter(), TokenStream::new());
    while let Some(token) = tokens.next() {
        let variable = if is(&token, '$') { tokens.next() } else { None };
        output.extend(match (token, variable) {
            (_, Some(TokenTree::Group(repeated))) => {
                let separator: TokenStream = tokens.by_ref().take_while(|token| !is(token, '*')).collect();
                let is_attribute = repeated.stream().into_iter().next().is_some_and(|token| is(&token, '#'));
                let copies =
                    names.chunks(1).filter(|_| !is_attribute).map(|name| transcribe(repeated.stream(), name));
                quote!(#(#copies #separator)*)
            }
            (_, Some(TokenTree::Ident(variable))) if variable == "crate" => variable.into_token_stream(),
            (_, Some(_)) => names[0].to_token_stream(),
            (TokenTree::Group(group), None) => {
                Group::new(group.delimiter(), transcribe(group.stream(), names)).into_token_stream()
            }
            (token, None) => token.into(),
        });
    }
    output
}

pub fn expand(modules: &mut Modules) {
    let templates = MACROS.map(|name| (name, template(modules, name)));
    for items in modules.0.values_mut() {
        let expansions = items.iter().filter_map(|item| {
            let Item::Macro(call) = item else { return None };
            let (_, template) = templates.iter().find(|(name, _)| call.mac.path.is_ident(name))?;
            // `Name` and `Name = "text"` both parse as variants.
            let arguments =
                Punctuated::<Variant, Token![,]>::parse_terminated.parse2(call.mac.tokens.clone());
            let names: Vec<_> = arguments.unwrap().into_iter().map(|argument| argument.ident).collect();
            Some(syn::parse2::<syn::File>(transcribe(template.clone(), &names)).unwrap().items)
        });
        items.extend(expansions.flatten().collect::<Vec<_>>());
    }
}
