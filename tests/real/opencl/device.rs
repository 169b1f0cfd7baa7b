//! A context and a queue on each platform.

use gpu_ffi::cl_sys::*;
use std::ffi::CStr;
use std::mem::{size_of, size_of_val};
use std::ptr::{from_ref, null, null_mut};
use std::sync::{Mutex, MutexGuard, PoisonError};
use support::cl::{create, platforms, Device, Platform};
use support::Result;

pub struct Gpu {
    pub platform: Platform,
    pub device: Device,
    pub context: cl_context,
    pub queue: cl_command_queue,
}

/// Every test that uses a device holds this. PoCL reports no devices while another thread starts it,
/// and its sub-devices are not safe to race either.
pub fn wait_for_turn() -> MutexGuard<'static, ()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn on_each_platform(test: impl Fn(&Gpu) -> Result) {
    on_each_with("OpenCL", |_| Ok(true), test);
}

/// Skips, by name, a device that says that it lacks the feature. It fails if all do.
pub fn on_each_with(feature: &str, has: impl Fn(&Gpu) -> Result<bool>, test: impl Fn(&Gpu) -> Result) {
    let _turn = wait_for_turn();
    let mut ran = false;
    for platform in platforms().unwrap() {
        let Some(&device) = platform.devices(CL_DEVICE_TYPE_ALL).unwrap().first() else { continue };
        let (gpu, name) = (Gpu::new(platform, device).unwrap(), device.text(CL_DEVICE_NAME).unwrap());
        if has(&gpu).unwrap() {
            println!("running on {name}");
            test(&gpu).unwrap();
            ran = true;
        } else {
            println!("skipped on {name}, which lacks {feature}");
        }
    }
    assert!(ran, "no device has {feature}");
}

impl Gpu {
    pub fn new(platform: Platform, device: Device) -> Result<Self> {
        let properties = [CL_CONTEXT_PLATFORM, platform.0 as cl_context_properties, 0];
        let context =
            create(|status| unsafe { clCreateContext(properties.as_ptr(), 1, &device.0, None, null_mut(), status) })?;
        let queue =
            create(|status| unsafe { clCreateCommandQueue(context, device.0, CL_QUEUE_PROFILING_ENABLE, status) })?;
        Ok(Self { platform, device, context, queue })
    }

    pub fn has_extension(&self, name: &CStr) -> Result<bool> {
        let listed = self.platform.text(CL_PLATFORM_EXTENSIONS)? + " " + &self.device.text(CL_DEVICE_EXTENSIONS)?;
        Ok(listed.split(' ').any(|extension| extension.as_bytes() == name.to_bytes()))
    }

    pub fn buffer<T>(&self, values: &[T]) -> Result<cl_mem> {
        let (flags, data) = (CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, values.as_ptr().cast_mut().cast());
        create(|status| unsafe { clCreateBuffer(self.context, flags, size_of_val(values), data, status) })
    }

    pub fn read<T: Copy + Default>(&self, buffer: cl_mem, count: usize) -> Result<Vec<T>> {
        let mut values = vec![T::default(); count];
        let data = values.as_mut_ptr().cast();
        check_status(unsafe {
            clEnqueueReadBuffer(self.queue, buffer, CL_BLOCKING, 0, count * size_of::<T>(), data, 0, null(), null_mut())
        })?;
        Ok(values)
    }

    pub fn source(&self, text: &CStr) -> Result<cl_program> {
        create(|status| unsafe { clCreateProgramWithSource(self.context, 1, &mut text.as_ptr(), null(), status) })
    }

    pub fn build(&self, program: cl_program) -> Result<cl_program> {
        check_status(unsafe { clBuildProgram(program, 1, &self.device.0, null(), None, null_mut()) })?;
        Ok(program)
    }

    /// The kernel named `run` in this text.
    pub fn kernel(&self, text: &CStr) -> Result<cl_kernel> {
        kernel_of(self.build(self.source(text)?)?)
    }

    pub fn launch(&self, kernel: cl_kernel, items: usize) -> Result<cl_event> {
        let mut event = null_mut();
        check_status(unsafe {
            clEnqueueNDRangeKernel(self.queue, kernel, 1, null(), &items, null(), 0, null(), &mut event)
        })?;
        Ok(event)
    }

    /// Runs a kernel whose one argument is a buffer of these numbers.
    pub fn apply(&self, kernel: cl_kernel, values: &[i32]) -> Result<Vec<i32>> {
        let buffer = self.buffer(values)?;
        set(kernel, 0, &buffer)?;
        self.launch(kernel, values.len())?;
        self.read(buffer, values.len())
    }
}

pub const TRIPLE: &CStr = c"kernel void run(global int *values) { values[get_global_id(0)] *= 3; }";

pub fn kernel_of(program: cl_program) -> Result<cl_kernel> {
    create(|status| unsafe { clCreateKernel(program, c"run".as_ptr(), status) })
}

pub fn set<T>(kernel: cl_kernel, index: cl_uint, value: &T) -> Result {
    check_status(unsafe { clSetKernelArg(kernel, index, size_of::<T>(), from_ref(value).cast()) })?;
    Ok(())
}
