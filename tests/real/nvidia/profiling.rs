//! CUPTI on a GPU. A process has one subscriber and one profiler, so on_a_gpu.sh runs each test in a process of its own.
//!
//! The `unsafe` blocks here follow CUPTI's manual: each object comes from a call that succeeded, and each buffer has the
//! size given with it.

use gpu_ffi::cuda_sys::{cuCtxGetCurrent, cuLaunchKernel, CUcontext, CUfunction};
use gpu_ffi::cupti_sys::*;
use std::ffi::{c_char, c_void};
use std::ptr::{from_mut, null_mut};
use support::cuda::{first_device, kernel};
use support::Result;

const GRID: [u32; 3] = [7, 3, 2];

unsafe fn launch(empty: CUfunction) -> Result {
    let [x, y, z] = GRID;
    Ok(cuLaunchKernel(empty, x, y, z, 32, 1, 1, 0, null_mut(), null_mut(), null_mut()).result()?)
}

#[test]
#[ignore = "needs a GPU"]
fn a_callback_reads_the_grid_of_a_launch() -> Result {
    unsafe extern "system" fn read(grid: *mut c_void, _: CUpti_CallbackDomain, _: u32, data: *const c_void) {
        let launch = &*(*data.cast::<CUpti_CallbackData>()).functionParams.cast::<parameters::cuLaunchKernel_params>();
        *grid.cast() = [launch.gridDimX, launch.gridDimY, launch.gridDimZ];
    }
    first_device()?;
    let (mut subscriber, mut grid) = (null_mut(), [0_u32; 3]);
    unsafe {
        cuptiSubscribe(&mut subscriber, Some(read), from_mut(&mut grid).cast()).result()?;
        cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel.0)
            .result()?;
        launch(kernel(c"empty")?)?;
        cuptiUnsubscribe(subscriber).result()?;
    }
    assert_eq!(grid, GRID);
    Ok(())
}

/// Calls a function with its one struct, which has these members and the default size. It gives the struct back.
macro_rules! call {
    ($function:ident, $parameters:ident { $($member:ident: $value:expr),* $(,)? }) => {{
        #[allow(clippy::needless_update)]
        let mut parameters = $parameters { $($member: $value,)* ..Default::default() };
        $function(&mut parameters).result().inspect_err(|status| println!("{}: {status}", stringify!($function)))?;
        parameters
    }};
}

#[test]
#[ignore = "needs a GPU"]
fn the_range_profiler_counts_the_blocks_of_a_launch() -> Result {
    first_device()?;
    let (mut context, mut metric) = (null_mut(), c"sm__ctas_launched.sum".as_ptr());
    unsafe { cuCtxGetCurrent(&mut context) }.result()?;
    match unsafe { count(context, kernel(c"empty")?, &mut metric) } {
        Ok(blocks) => assert_eq!(blocks, f64::from(GRID.iter().product::<u32>())),
        // A machine that forbids counters says so in this variable, so that no other failure passes.
        Err(status) => assert_eq!(Ok(format!("{status:?}")), std::env::var("GPU_FFI_TEST_COUNTERS_REFUSED")),
    }
    Ok(())
}

unsafe fn count(context: CUcontext, empty: CUfunction, metric: *mut *const c_char) -> Result<f64, CUptiResult> {
    call!(cuptiProfilerInitialize, CUpti_Profiler_Initialize_Params {});
    let (host, configuration) = configure(metric)?;
    let profiler =
        call!(cuptiRangeProfilerEnable, CUpti_RangeProfiler_Enable_Params { ctx: context }).pRangeProfilerObject;
    let mut data = counter_data(profiler, metric)?;
    call!(
        cuptiRangeProfilerSetConfig,
        CUpti_RangeProfiler_SetConfig_Params {
            pRangeProfilerObject: profiler,
            configSize: configuration.len(),
            pConfig: configuration.as_ptr(),
            counterDataImageSize: data.len(),
            pCounterDataImage: data.as_mut_ptr(),
            range: CUPTI_AutoRange,
            replayMode: CUPTI_KernelReplay,
            maxRangesPerPass: 1,
            numNestingLevels: 1,
            minNestingLevel: 1,
            targetNestingLevel: 1,
        }
    );
    call!(cuptiRangeProfilerStart, CUpti_RangeProfiler_Start_Params { pRangeProfilerObject: profiler });
    launch(empty).unwrap();
    call!(cuptiRangeProfilerStop, CUpti_RangeProfiler_Stop_Params { pRangeProfilerObject: profiler });
    call!(cuptiRangeProfilerDecodeData, CUpti_RangeProfiler_DecodeData_Params { pRangeProfilerObject: profiler });
    let mut value = 0.0;
    call!(
        cuptiProfilerHostEvaluateToGpuValues,
        CUpti_Profiler_Host_EvaluateToGpuValues_Params {
            pHostObject: host,
            pCounterDataImage: data.as_ptr(),
            counterDataImageSize: data.len(),
            ppMetricNames: metric,
            numMetrics: 1,
            pMetricValues: &mut value,
        }
    );
    call!(cuptiRangeProfilerDisable, CUpti_RangeProfiler_Disable_Params { pRangeProfilerObject: profiler });
    println!("The counter is {value}");
    Ok(value)
}

/// The object that knows the first device's metrics, and its plan for collecting one.
unsafe fn configure(metric: *mut *const c_char) -> Result<(*mut CUpti_Profiler_Host_Object, Vec<u8>), CUptiResult> {
    let chip = call!(cuptiDeviceGetChipName, CUpti_Device_GetChipName_Params {}).pChipName;
    let host =
        call!(cuptiProfilerHostInitialize, CUpti_Profiler_Host_Initialize_Params { pChipName: chip }).pHostObject;
    call!(
        cuptiProfilerHostConfigAddMetrics,
        CUpti_Profiler_Host_ConfigAddMetrics_Params { pHostObject: host, ppMetricNames: metric, numMetrics: 1 }
    );
    let size =
        call!(cuptiProfilerHostGetConfigImageSize, CUpti_Profiler_Host_GetConfigImageSize_Params { pHostObject: host });
    let mut image = vec![0; size.configImageSize];
    call!(
        cuptiProfilerHostGetConfigImage,
        CUpti_Profiler_Host_GetConfigImage_Params {
            pHostObject: host,
            configImageSize: image.len(),
            pConfigImage: image.as_mut_ptr(),
        }
    );
    Ok((host, image))
}

/// Room for one range of one metric.
unsafe fn counter_data(
    profiler: *mut CUpti_RangeProfiler_Object,
    metric: *mut *const c_char,
) -> Result<Vec<u8>, CUptiResult> {
    let size = call!(
        cuptiRangeProfilerGetCounterDataSize,
        CUpti_RangeProfiler_GetCounterDataSize_Params {
            pRangeProfilerObject: profiler,
            pMetricNames: metric,
            numMetrics: 1,
            maxNumOfRanges: 1,
            maxNumRangeTreeNodes: 1,
        }
    );
    let mut data = vec![0; size.counterDataSize];
    call!(
        cuptiRangeProfilerCounterDataImageInitialize,
        CUpti_RangeProfiler_CounterDataImage_Initialize_Params {
            pRangeProfilerObject: profiler,
            counterDataSize: data.len(),
            pCounterData: data.as_mut_ptr(),
        }
    );
    Ok(data)
}
