//! Which CUDA major version suits the process.

use super::names::Names;
use super::preferences;
use crate::nvidia::cuda;
use crate::Version;
use core::cmp::Reverse;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Majors {
    /// The newest CUDA that the driver can run.
    pub(super) driver: Option<Version>,
    /// What the program gave to `prefer_major`.
    pub(super) preferred: Option<u32>,
    /// The major version that the process uses already.
    pub(super) in_use: Option<u32>,
}

impl Majors {
    pub(super) fn now(in_use: Option<u32>) -> Self {
        Self {
            driver: cuda::opened().and_then(|driver| driver.cuda_release()),
            preferred: preferences::major(),
            in_use,
        }
    }

    fn is_too_new(&self, major: Option<u32>) -> bool {
        self.driver.zip(major).is_some_and(|(driver, major)| major > driver.major)
    }

    /// Why a copy gives way to those of later places. Less is better, and 0 is no drawback.
    pub(super) fn drawback(&self, major: Option<u32>) -> u8 {
        match self.preferred.zip(major) {
            Some((preferred, major)) if preferred == major => 0,
            Some(_) => 2 + u8::from(self.is_too_new(major)),
            None => u8::from(self.is_too_new(major)),
        }
    }

    /// A sort key for the copies in one place: the major version in use, and then the newest. Of two that are too new
    /// for the driver, the older has the better chance.
    pub(super) fn order_in_a_place(&self, major: Option<u32>) -> impl Ord {
        let is_in_use = self.in_use.is_some() && major == self.in_use;
        (major.filter(|_| self.is_too_new(major)), !is_in_use, Reverse(major))
    }

    /// A warning for each drawback of a copy that was taken all the same.
    pub(super) fn warnings(&self, library: &Names, major: Option<u32>) -> Vec<String> {
        let (Some(own), title, mut warnings) = (major, library.title, Vec::new()) else { return Vec::new() };
        let is_for = format!("This copy of {title} is for CUDA {own}");
        if let Some(Version { major: most, .. }) = self.driver.filter(|_| self.is_too_new(major)) {
            let or_else = library.exists_for(most).then(|| format!(", or install {title} for CUDA {most}"));
            let or_else = or_else.unwrap_or_default();
            warnings.push(format!("{is_for}, and the driver can only run CUDA {most}. Update the driver{or_else}."));
        }
        if let Some(preferred) = self.preferred.filter(|&preferred| preferred != own) {
            let advice = library.exists_for(preferred).then(|| format!(" Install {title} for that."));
            warnings.push(format!("{is_for}, and the program prefers CUDA {preferred}.{}", advice.unwrap_or_default()));
        }
        warnings
    }

    /// What to do if a library is nowhere. `advice` names what to install, if not a wheel.
    pub(super) fn advice(&self, library: &Names, advice: &str) -> String {
        let major = self.preferred.or(self.in_use).or(self.driver.map(|driver| driver.major));
        let wheel = library.wheel_for(major.unwrap_or(u32::MAX));
        format!("{advice} or the wheel {wheel}, set GPU_FFI_TOOLKIT to a site-packages that has the wheel")
    }
}

pub(super) fn unpinned_warning(Names { title, .. }: &Names) -> String {
    format!(
        "This copy of {title} is newer than every release that these bindings were checked against. Update gpu-ffi."
    )
}
