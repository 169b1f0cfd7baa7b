//! A loader for each library of the table. `preload` and a module of bindings fill the same one.

use super::description::Description;
use super::libraries::{self, ALL};
use super::queries::Chosen;
use super::{places, run, sources};
use crate::loader::attempt::Step;
use crate::loader::library::{CudaVersion, Library};
use crate::loader::search::Search;
use crate::loader::state::{Finder, Loader};
use crate::nvidia::cuda;
use crate::toolkit::cublaslt::{api, FirstFit};
use std::path::Path;

/// Declares a static for each library but cuBLASLt, and `LOADERS`, which has them all.
macro_rules! loaders {
    ($($name:ident)*) => {
        $(pub(crate) static $name: Loader = Loader::new(api(&libraries::$name.names, libraries::$name.advice), &libraries::$name);)*
        static LOADERS: &[&Loader] = &[&CUBLASLT, $(&$name),*];
    };
}

loaders!(CUBLAS CUDART CUDNN CUFFT CUFILE CUPTI CURAND CUSOLVER CUSPARSE CUTENSOR NCCL NVJITLINK NVRTC NVVM);

/// cuBLASLt is found as it is without the feature `search`, in more places.
pub(crate) static CUBLASLT: Loader = Loader::new(
    api(&libraries::CUBLASLT.names, libraries::CUBLASLT.advice),
    &FirstFit {
        places: |position, search, _| places::nth(position, search, &libraries::CUBLASLT),
        last: |search| sources::renamed(&libraries::CUBLASLT).iter().find_map(|(copy, _)| search.try_loaded(copy)),
        release: |library, major| Chosen(&libraries::CUBLASLT, major).release(library),
    },
);

impl Description {
    pub(super) fn loader(&self) -> &'static Loader {
        LOADERS.iter().find(|loader| loader.api.variable == self.names.variable).unwrap_or(&&CUBLASLT)
    }
}

impl Finder for Description {
    fn prepare(&self) {
        cuda::open_ahead();
    }

    fn search(&self, search: &mut Search) -> Option<Library> {
        self.names.on_this_system().next()?;
        run::load(ALL[self.number()], None, search)
    }

    fn open(&self, search: &mut Search, file: &Path, step: Step) -> Option<Library> {
        run::load(ALL[self.number()], Some((file, step)), search)
    }

    fn complete(&self, library: &mut Library) {
        library.cuda.get_or_insert_with(|| Box::new(Chosen(ALL[self.number()], None)));
        // A closure gives what its author wants called, and only a module of bindings makes calls.
        match library.handle.is_some().then_some(self.component) {
            #[cfg(feature = "cudart")]
            Some(super::description::Component::Cudart) => crate::cudart_sys::quirks::guard(library),
            #[cfg(feature = "cufft")]
            Some(super::description::Component::Cufft) => crate::cufft_sys::quirks::guard(library),
            #[cfg(feature = "cufile")]
            Some(super::description::Component::Cufile) => crate::cufile_sys::quirks::guard(library),
            #[cfg(feature = "cupti")]
            Some(super::description::Component::Cupti) => crate::cupti_sys::quirks::guard(library),
            _ => {}
        }
    }
}
