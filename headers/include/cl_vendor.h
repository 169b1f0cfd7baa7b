/* Names that AMD's, Apple's and NVIDIA's OpenCL drivers answer to and Khronos's headers lack.
 * The generator reads the comments: a banner names the extension, and the line above
 * a group names the type of its constants. */
#pragma once
#include <CL/cl.h>

/**********
 * cl_nv_device_attribute_query
 */
/* cl_device_info */
#define CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV 0x4007
#define CL_DEVICE_PCI_BUS_ID_NV 0x4008
#define CL_DEVICE_PCI_SLOT_ID_NV 0x4009
#define CL_DEVICE_PCI_DOMAIN_ID_NV 0x400A
#define CL_DEVICE_MAX_LOCAL_MEMORY_PER_SM_NV 0x400B

/* NVIDIA's own cl_ext.h has the next two extensions, and the probe may meet it. */
#ifndef CL_MEM_PINNED_NV

/**********
 * cl_nv_create_buffer
 */
typedef cl_bitfield cl_mem_flags_NV;

/* cl_mem_flags_NV */
#define CL_MEM_LOCATION_HOST_NV (1 << 0)
#define CL_MEM_PINNED_NV (1 << 1)

extern cl_mem CL_API_CALL clCreateBufferNV(
    cl_context context, cl_mem_flags flags, cl_mem_flags_NV flags_NV, size_t size, void *host_ptr, cl_int *errcode_ret);

/**********
 * cl_nv_kernel_attribute
 */
typedef cl_uint cl_kernel_attribute_nv;

/* cl_kernel_attribute_nv */
#define CL_KERNEL_PREFERRED_LOCAL_MEMORY_SIZE_NV 0

extern cl_int CL_API_CALL clSetKernelAttributeNV(
    cl_kernel kernel, cl_device_id device, cl_kernel_attribute_nv k_attr, size_t param_value_size, const void *param_value);

extern cl_int CL_API_CALL clGetKernelAttributeNV(
    cl_kernel kernel, cl_device_id device, cl_kernel_attribute_nv k_attr,
    size_t param_value_size, void *param_value, size_t *param_value_size_ret);
#endif

/**********
 * cl_ext_atomic_counters_32
 */
/* cl_device_info */
#define CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT 0x4032

/**********
 * cl_amd_offline_devices
 */
/* cl_context_properties */
#define CL_CONTEXT_OFFLINE_DEVICES_AMD 0x403F

/**********
 * cl_amd_device_memory_flags
 */
/* cl_mem_flags */
#define CL_MEM_USE_PERSISTENT_MEM_AMD (1 << 6)

/**********
 * cl_amd_device_attribute_query
 */
/* Debian's and AMD's own headers have these two, and the probe may meet them. */
#ifndef CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD
#define CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD 1

typedef union {
    struct {
        cl_uint type;
        cl_uint data[5];
    } raw;
    struct {
        cl_uint type;
        cl_char unused[17];
        cl_char bus;
        cl_char device;
        cl_char function;
    } pcie;
} cl_device_topology_amd;
#endif

/**********
 * cl_amd_copy_buffer_p2p
 */
extern cl_int CL_API_CALL clEnqueueCopyBufferP2PAMD(
    cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
    size_t src_offset, size_t dst_offset, size_t size,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/**********
 * cl_APPLE_gl_sharing
 */
/* cl_context_properties */
#define CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE 0x10000000

/* cl_gl_context_info */
#define CL_CGL_DEVICE_FOR_CURRENT_VIRTUAL_SCREEN_APPLE 0x10000002
#define CL_CGL_DEVICES_FOR_SUPPORTED_VIRTUAL_SCREENS_APPLE 0x10000003

/* Error codes */
#define CL_INVALID_GL_CONTEXT_APPLE -1000

extern cl_int CL_API_CALL clGetGLContextInfoAPPLE(
    cl_context context, void *platform_gl_ctx, cl_uint param_name,
    size_t param_value_size, void *param_value, size_t *param_value_size_ret);
