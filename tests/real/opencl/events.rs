use crate::device::{on_each_platform, set, TRIPLE};
use gpu_ffi::cl_sys::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::mpsc::{channel, Sender};
use std::time::Duration;
use support::cl::{create, query};

#[test]
#[ignore = "needs an OpenCL device"]
fn a_user_event_holds_a_command_back_and_a_callback_reports_its_end() {
    /// # Safety
    ///
    /// `sender` is a boxed `Sender`, given up to this one call.
    unsafe extern "system" fn done(_: cl_event, status: cl_int, sender: *mut c_void) {
        let _ = Box::from_raw(sender.cast::<Sender<cl_int>>()).send(status);
    }
    on_each_platform(|gpu| unsafe {
        let (from, to, mut copy) = (gpu.buffer(&[5_i32])?, gpu.buffer(&[0_i32])?, null_mut());
        let gate = create(|status| clCreateUserEvent(gpu.context, status))?;
        check_status(clEnqueueCopyBuffer(gpu.queue, from, to, 0, 0, 4, 1, &gate, &mut copy))?;
        let (sender, receiver) = channel::<cl_int>();
        check_status(clSetEventCallback(copy, CL_COMPLETE, Some(done), Box::into_raw(Box::new(sender)).cast()))?;
        let state = || {
            query::<cl_int>(|room, value, size| {
                clGetEventInfo(copy, CL_EVENT_COMMAND_EXECUTION_STATUS, room, value, size)
            })
        };
        assert!(matches!(state()?[0], CL_QUEUED | CL_SUBMITTED) && receiver.try_recv().is_err());

        check_status(clSetUserEventStatus(gate, CL_COMPLETE))?;
        check_status(clWaitForEvents(1, &copy))?;
        assert_eq!((state()?[0], receiver.recv_timeout(Duration::from_secs(60))?), (CL_COMPLETE, CL_COMPLETE));
        assert_eq!(gpu.read::<i32>(to, 1)?, [5]);
        Ok(())
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn profiling_gives_a_kernels_moments_in_order() {
    on_each_platform(|gpu| unsafe {
        let kernel = gpu.kernel(TRIPLE)?;
        set(kernel, 0, &gpu.buffer(&vec![1_i32; 1 << 20])?)?;
        let event = gpu.launch(kernel, 1 << 20)?;
        check_status(clEnqueueBarrierWithWaitList(gpu.queue, 0, null(), null_mut()))?;
        check_status(clFinish(gpu.queue))?;
        let [queued, start, end] = [CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END]
            .map(|moment| {
                query::<cl_ulong>(|room, value, size| clGetEventProfilingInfo(event, moment, room, value, size))
                    .unwrap()[0]
            });
        assert!(0 < queued && queued <= start && start < end, "{queued} {start} {end}");
        let kind = query::<cl_command_type>(|room, value, size| {
            clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, room, value, size)
        })?;
        assert_eq!(kind, [CL_COMMAND_NDRANGE_KERNEL]);
        Ok(())
    });
}
