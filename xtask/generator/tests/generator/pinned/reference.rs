//! The reference says what to pass, and what comes back.

use super::{INPUTS, RELEASES, merged};
use crate::assert_has;
use generator::emit::docs;
use generator::merge;
use generator::model::{Holds, Kind};
use pins::config::{Pattern, Rules, SymbolOrder};
use std::fs;

/// The doc comment above the first line of a generated file that has this text, on one line.
fn page(file: &str, item: &str) -> String {
    let text = fs::read_to_string(INPUTS.project.root.join("src").join(file.replace('/', "/generated/"))).unwrap();
    let above = text.split_once(item).unwrap().0.lines().rev().map(str::trim);
    let doc = |line: &str| line.strip_prefix("///").or(line.strip_prefix("#[rustdoc")).map(String::from);
    let comment = above.skip_while(|line| doc(line).is_none()).map_while(doc);
    comment.collect::<Vec<_>>().into_iter().rev().collect()
}

#[test]
#[ignore = "needs the pinned headers"]
fn a_page_links_to_the_enums_that_integers_take_and_to_the_statuses() {
    for (file, item, link) in [
        ("cuda_sys/functions.rs", "fn cuEventCreate(", "`Flags` takes [`CUevent_flags`]"),
        ("cuda_sys/functions.rs", "fn cuMemMap(", "`flags` must be 0"),
        ("cuda_sys/functions.rs", "fn cuStreamQuery_ptsz(", "[`CUDA_ERROR_INVALID_HANDLE`], [`CUDA_ERROR_NOT_READY`]."),
        ("cuda_sys/redirects.rs", "fn cuCtxCreate(", "`flags` takes [`CUctx_flags`]"),
        ("cuda_sys/redirects.rs", "fn cuCtxCreate(", "[`CUDA_ERROR_INVALID_DEVICE`]"),
        ("cuda_sys/structs.rs", "pub handleTypes:", "It takes [`CUmemAllocationHandleType`]"),
        ("cuda_sys/enums.rs", "CU_DEVICE_ATTRIBUTE_COMPUTE_MODE =", "It takes [`CUcomputemode`]"),
        ("cublaslt_sys/enums.rs", "CUBLASLT_MATMUL_DESC_EPILOGUE =", "It takes [`cublasLtEpilogue_t`]"),
        ("cublaslt_sys/enums.rs", "CUBLASLT_MATMUL_DESC_TRANSB =", "It takes [`cublasOperation_t`]"),
        ("cuda_sys/structs.rs", "pub Flags:", "It takes [`CUDA_ARRAY3D_LAYERED`]"),
        ("cuda_sys/enums.rs", "CU_JIT_GLOBAL_SYMBOL_NAMES =", "Its value is `*mut *const c_char`."),
        ("cuda_sys/enums.rs", "CU_TARGET_COMPUTE_20 =", "the last release that is known to have it is 11.8."),
        ("cl_sys/constants.rs", "const CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:", "Its value is [`cl_bool`]."),
        ("cl_sys/functions.rs", "fn clSetEventCallback(", "takes [`CL_COMPLETE`], [`CL_RUNNING`], [`CL_SUBMITTED`]."),
        ("cl_sys/aliases.rs", "type cl_mem_flags =", "Its constants are [`CL_MEM_READ_WRITE`], "),
    ] {
        assert_has(&page(file, item), &[link]);
    }
}

#[test]
#[ignore = "needs the pinned headers"]
fn an_attribute_takes_no_enum_that_its_comment_only_mentions() {
    for (file, item) in [
        ("cublaslt_sys/enums.rs", "CUBLASLT_ALGO_CAP_CUSTOM_MEMORY_ORDER ="),
        ("cublaslt_sys/enums.rs", "CUBLASLT_ALGO_CAP_GAUSSIAN_IMPL ="),
        ("cublaslt_sys/enums.rs", "CUBLASLT_MATMUL_PREF_SM_COUNT_TARGET ="),
        ("cuda_sys/enums.rs", "CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT ="),
    ] {
        assert!(!page(file, item).contains("It takes"), "{item}");
    }
}

#[test]
#[ignore = "needs the pinned headers"]
fn an_enums_second_name_does_not_repeat_the_summary_that_rustdoc_adds() {
    let summary = "Which threads are refused";
    assert_has(&page("cuda_sys/enums.rs", "pub enum CUstreamCaptureMode "), &[summary]);
    assert!(!page("cuda_sys/aliases.rs", "as CUstreamCaptureMode_enum;").contains(summary));
}

/// The headers list no status for these.
const WITH_NO_STATUSES: &str =
    r"cu(GetExportTable|Mem(Discard\w+|PoolGetAccess|PrefetchBatch\w+)|D3D9(Begin|End|\w+VertexBuffer\w*))";

#[test]
#[ignore = "needs the pinned headers"]
fn each_function_of_the_driver_has_its_statuses_and_a_word_on_its_flags() {
    let (api, without, mut lacking) = (merged("cuda"), Pattern::new(WITH_NO_STATUSES).unwrap(), Vec::new());
    for (symbol, entry) in &api.functions {
        let has_statuses = api.described(symbol, |notes| notes.statuses.first()).is_some();
        if has_statuses == without.matches(symbol) {
            lacking.push(symbol.clone());
        }
        let flags = entry.def.params.iter().filter(|param| param.name.to_lowercase().ends_with("flags"));
        let unexplained =
            flags.filter(|param| param.ty.range().is_some() && api.parameter_takes(symbol, param).is_none());
        lacking.extend(unexplained.map(|param| format!("{symbol}.{}", param.name)));
    }
    assert_eq!(lacking, [""; 0]);
}

#[test]
#[ignore = "needs the pinned headers"]
fn each_function_and_each_type_of_cuda_links_to_its_vendors_page() {
    let mut lacking = Vec::new();
    for api in INPUTS.rules.iter().map(|rules| merged(&rules.api)) {
        lacking.extend(api.functions.keys().filter(|symbol| docs::manual(&api, symbol).is_empty()).cloned());
    }
    for api in ["cuda", "cublaslt"].map(merged) {
        let types = api.own_types().filter(|(_, entry)| matches!(entry.def.kind, Kind::Enum { .. } | Kind::Record(_)));
        lacking.extend(types.map(|(name, _)| name.clone()).filter(|name| docs::manual_of_type(&api, name).is_empty()));
    }
    assert_eq!(lacking, [""; 0]);
}

#[test]
#[ignore = "needs the pinned headers"]
fn each_kind_of_cuptis_activities_has_a_struct_of_its_release() {
    let index = INPUTS.rules.iter().position(|rules| rules.api == "cupti").unwrap();
    let mut lacking = Vec::new();
    for release in &RELEASES[index] {
        let kinds = release.constants.iter().filter(|(name, _)| name.starts_with("CUPTI_ACTIVITY_KIND_"));
        for (name, item) in kinds.filter(|(name, _)| !["INVALID", "COUNT", "FORCE_INT"].contains(&&name[20..])) {
            if !matches!(&item.notes.holds, Some(Holds::Record(record)) if release.types.contains_key(record)) {
                lacking.push(format!("{name} in {}", release.version));
            }
        }
    }
    assert_eq!(lacking, [""; 0]);
}

#[test]
#[ignore = "needs the pinned headers"]
fn a_rule_that_names_nothing_is_refused() {
    let index = INPUTS.rules.iter().position(|rules| rules.api == "cublaslt").unwrap();
    let text = fs::read_to_string(INPUTS.project.headers().join("cublaslt.toml")).unwrap();
    for (right, wrong) in [
        ("CUBLASLT_MATRIX_LAYOUT_BATCH_MODE", "CUBLASLT_MATRIX_LAYOUT_BATCH_MOOD"),
        ("cublasLtBatchMode_t", "cublasLtBatchMood_t"),
    ] {
        let rules = Rules::parse("cublaslt", &text.replace(right, wrong)).unwrap();
        let api = merge::api(&rules, RELEASES[index].clone(), &SymbolOrder::default()).unwrap();
        assert_has(&merge::problems_with_rules(&api).concat(), &[&format!("'{wrong}' in [docs] matches nothing")]);
    }
}
