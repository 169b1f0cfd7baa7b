//! Turns bindgen's Rust into the model, still under bindgen's names.

use super::Problems;
use super::clang::PROBE;
use crate::model::{BitField, Constant, Field, Item, Kind, Param, Record, Release, Signature, Type, TypeDef, Value};
use anyhow::{Context, Result, bail, ensure};
use pins::config::Rules;
use quote::ToTokens;
use regex::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

/// What bindgen escapes with an underscore, of the words that C allows as names.
const ESCAPED: &str = "abstract alignof as async await become box crate dyn false final fn gen impl in let loop \
    macro match mod move mut offsetof override priv proc pub pure ref self Self super trait true try type typeof \
    unsafe unsized use virtual where yield str bool f32 f64 usize isize u128 i128 u64 i64 u32 i32 u16 i16 u8 i8";

#[derive(Default)]
pub struct Declared {
    pub release: Release,
    /// What each macro expands to.
    pub expansions: HashMap<String, String>,
}

pub fn read(rules: &Rules, file: &syn::File, variant: usize, problems: &mut Problems) -> Declared {
    let mut found = Declared::default();
    for item in &file.items {
        let Err(error) = found.item(item, variant) else { continue };
        let name = name_of(item).unwrap_or_default();
        // What is skipped need not be understood, and neither need the anonymous types inside it.
        if !rules.skip.has(name.split("__bindgen_ty_").next().unwrap_or_default()) {
            let text: String = item.to_token_stream().to_string().chars().take(400).collect();
            let advice = format!("{}, or teach xtask/generator/src/parse its form", super::skip_it(rules));
            problems.add(&name, format!("the generator does not understand {name}: {error}. {advice}:\n{text}"));
        }
    }
    found
}

fn name_of(item: &syn::Item) -> Option<String> {
    Some(c_name(match item {
        syn::Item::Type(item) => &item.ident,
        syn::Item::Struct(item) => &item.ident,
        syn::Item::Union(item) => &item.ident,
        syn::Item::Const(item) => &item.ident,
        syn::Item::Impl(block) => return Some(block.self_ty.to_token_stream().to_string()),
        // bindgen writes a block for each.
        syn::Item::ForeignMod(block) => match block.items.first()? {
            syn::ForeignItem::Fn(function) => &function.sig.ident,
            syn::ForeignItem::Static(variable) => &variable.ident,
            _ => return None,
        },
        _ => return None,
    }))
}

impl Declared {
    fn item(&mut self, item: &syn::Item, variant: usize) -> Result<()> {
        let (name, kind) = match item {
            // bindgen's own helpers.
            syn::Item::Impl(block) if number(&block.self_ty).starts_with("__Bindgen") => return Ok(()),
            syn::Item::Struct(syn::ItemStruct { generics, .. }) | syn::Item::Impl(syn::ItemImpl { generics, .. })
                if !generics.params.is_empty() =>
            {
                return Ok(());
            }
            syn::Item::Type(alias) => (&alias.ident, Kind::Alias(ty(&alias.ty)?)),
            syn::Item::Use(item) => {
                let syn::UseTree::Path(path) = &item.tree else { bail!("not an alias") };
                let syn::UseTree::Rename(alias) = &*path.tree else { bail!("not an alias") };
                (&alias.rename, Kind::Alias(Type::Named(c_name(&alias.ident))))
            }
            syn::Item::Struct(item) => match &item.fields {
                syn::Fields::Named(fields) => (&item.ident, record(fields, &item.attrs, false)?),
                fields => {
                    let integer = ty(&fields.iter().next().context("no field")?.ty)?;
                    ensure!(matches!(integer.name(), Some("c_int" | "c_uint")), "an enum must be as wide as an int");
                    (&item.ident, Kind::Enum { signed: integer.name() == Some("c_int") })
                }
            },
            syn::Item::Union(item) => (&item.ident, record(&item.fields, &item.attrs, true)?),
            syn::Item::Impl(block) if matches!(block.items.first(), Some(syn::ImplItem::Fn(_))) => {
                return self.bit_fields(block);
            }
            syn::Item::Impl(block) => return block.items.iter().try_for_each(|item| self.enumerator(item, variant)),
            syn::Item::ForeignMod(block) => {
                return block.items.iter().try_for_each(|item| self.function(item, variant));
            }
            syn::Item::Const(item) => return self.expansion(item),
            _ => bail!("an unknown kind of item"),
        };
        let name = c_name(name);
        // The C library's `wchar_t` differs between systems, so it stays a primitive.
        if matches!(Type::from_name(&name), Type::Primitive(_)) {
            return Ok(());
        }
        self.release.types.insert(name.clone(), Item::new(TypeDef { spelling: name, kind }, variant));
        Ok(())
    }

    fn enumerator(&mut self, item: &syn::ImplItem, variant: usize) -> Result<()> {
        let syn::ImplItem::Const(item) = item else { bail!("not an enumerator") };
        let syn::Expr::Call(call) = &item.expr else { bail!("not an enumerator") };
        let value = Value::Integer(number(&call.args).parse()?);
        let constant = Constant { enumerator: true, ..Constant::plain(ty(&item.ty)?, value) };
        self.release.comments.insert(c_name(&item.ident), comment(&item.attrs));
        self.release.constants.insert(c_name(&item.ident), Item::new(constant, variant));
        Ok(())
    }

    fn function(&mut self, item: &syn::ForeignItem, variant: usize) -> Result<()> {
        if let syn::ForeignItem::Static(variable) = item {
            ensure!(matches!(variable.mutability, syn::StaticMutability::None), "a global variable that can change");
            let constant = Constant::plain(ty(&variable.ty)?, Value::Exported);
            self.release.constants.insert(c_name(&variable.ident), Item::new(constant, variant));
            return Ok(());
        }
        let syn::ForeignItem::Fn(syn::ForeignItemFn { sig, .. }) = item else { bail!("an unknown kind of item") };
        ensure!(sig.variadic.is_none(), "a variadic function");
        let params = sig.inputs.iter().map(|input| {
            let syn::FnArg::Typed(input) = input else { bail!("a method") };
            let syn::Pat::Ident(name) = &*input.pat else { bail!("a parameter with no name") };
            Ok(Param { name: c_name(&name.ident), ty: ty(&input.ty)? })
        });
        let signature = Signature { params: params.collect::<Result<_>>()?, returns: returns(&sig.output)? };
        self.release.functions.insert(c_name(&sig.ident), Item::new(signature, variant));
        Ok(())
    }

    /// bindgen writes a getter for each, which names the bytes, the first bit and the count in that order.
    fn bit_fields(&mut self, block: &syn::ItemImpl) -> Result<()> {
        static PLACE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"self\.(_bitfield_\d+)\.get\D+(\d+)usize,(\d+)u8").expect("it is valid"));
        let parent = self.release.types.get_mut(&number(&block.self_ty)).map(|item| &mut item.def.kind);
        let Some(Kind::Record(record)) = parent else { return Ok(()) };
        for item in &block.items {
            let syn::ImplItem::Fn(getter) = item else { continue };
            let body = number(&getter.block);
            let Some(place) = PLACE.captures(&body) else { continue };
            let (name, ty) = (c_name(&getter.sig.ident), returns(&getter.sig.output)?);
            ensure!(
                ty.range().is_some_and(|range| *range.start() == 0),
                "the bit-field {name} is not a plain unsigned number"
            );
            record.bit_fields.push(BitField {
                name,
                ty,
                bytes: place[1].into(),
                from: place[2].parse()?,
                count: place[3].parse()?,
            });
        }
        Ok(())
    }

    fn expansion(&mut self, item: &syn::ItemConst) -> Result<()> {
        let name = item.ident.to_string().strip_prefix(PROBE).context("a constant variable")?.to_owned();
        let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::ByteStr(text), .. }) = &*item.expr else { bail!("no text") };
        self.expansions.insert(name, String::from_utf8(text.value())?.trim_end_matches('\0').to_owned());
        Ok(())
    }
}

/// A literal, with its sign.
pub fn number(literal: &impl ToTokens) -> String {
    literal.to_token_stream().to_string().replace(' ', "")
}

fn record(fields: &syn::FieldsNamed, attributes: &[syn::Attribute], union: bool) -> Result<Kind> {
    let mut slots = Vec::new();
    for field in &fields.named {
        let name = c_name(field.ident.as_ref().context("a field with no name")?);
        if name == "_unused" {
            return Ok(Kind::Opaque);
        }
        // Gaps and alignments are measured.
        if ["__bindgen_padding", "_bitfield_align", "_bindgen_align"].iter().any(|start| name.starts_with(start)) {
            continue;
        }
        slots.push(vec![match bytes_of_bit_fields(&field.ty) {
            Some(bytes) => Field { spelling: String::new(), name, ty: ty(bytes)?, hidden: true, places: Vec::new() },
            None => Field { spelling: name.clone(), name, ty: ty(&field.ty)?, hidden: false, places: Vec::new() },
        }]);
    }
    let (mut align, mut packed) = (None, false);
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("repr")) {
        let text = number(&attribute.meta);
        packed |= text.contains("packed");
        if let Some(bytes) = text.strip_prefix("repr(align(") {
            align = Some(bytes.trim_end_matches(')').parse()?);
        }
    }
    Ok(Kind::Record(Record { union, vector: false, packed, align, slots, bit_fields: Vec::new(), layouts: Vec::new() }))
}

/// The `[u8; 2]` of bindgen's `__BindgenBitfieldUnit<[u8; 2]>`.
fn bytes_of_bit_fields(ty: &syn::Type) -> Option<&syn::Type> {
    let syn::Type::Path(path) = ty else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == "__BindgenBitfieldUnit")?;
    let syn::PathArguments::AngleBracketed(inner) = &last.arguments else { return None };
    let syn::GenericArgument::Type(bytes) = inner.args.first()? else { return None };
    Some(bytes)
}

fn ty(from: &syn::Type) -> Result<Type> {
    Ok(match from {
        syn::Type::Ptr(pointer) => {
            let constant = matches!(pointer.mutability, syn::PointerMutability::Const(_));
            Type::Pointer { constant, to: Box::new(ty(&pointer.elem)?) }
        }
        syn::Type::Array(array) => {
            Type::Array(Box::new(ty(&array.elem)?), number(&array.len).trim_end_matches("usize").parse()?)
        }
        syn::Type::FnPtr(function) => {
            ensure!(function.variadic.is_none(), "a variadic callback");
            let params = function.inputs.iter().map(|input| {
                let name = input.name.as_ref().map(|name| c_name(&name.0)).unwrap_or_default();
                // bindgen numbers the parameters that C leaves unnamed.
                let numbered = name.strip_prefix("arg").is_some_and(|rest| rest.parse::<u32>().is_ok());
                Ok(Param { name: if numbered { String::new() } else { name }, ty: ty(&input.ty)? })
            });
            Signature { params: params.collect::<Result<_>>()?, returns: returns(&function.output)? }.pointer()
        }
        syn::Type::Path(path) => {
            let last = path.path.segments.last().context("an empty path")?;
            match &last.arguments {
                syn::PathArguments::None if last.ident == "c_void" => Type::Void,
                syn::PathArguments::None => Type::from_name(&c_name(&last.ident)),
                syn::PathArguments::AngleBracketed(inner) if last.ident == "Option" => match inner.args.first() {
                    Some(syn::GenericArgument::Type(function)) => ty(function)?,
                    _ => bail!("an unknown type"),
                },
                _ => bail!("the unknown type {}", last.ident),
            }
        }
        _ => bail!("an unknown type"),
    })
}

fn returns(output: &syn::ReturnType) -> Result<Type> {
    match output {
        syn::ReturnType::Default => Ok(Type::Void),
        syn::ReturnType::Type(_, returned) => ty(returned),
    }
}

fn c_name(identifier: &syn::Ident) -> String {
    let name = identifier.to_string();
    name.strip_suffix('_').filter(|stem| ESCAPED.split(' ').any(|word| word == *stem)).unwrap_or(&name).to_owned()
}

fn comment(attributes: &[syn::Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    });
    lines.collect::<Vec<_>>().join("\n")
}
