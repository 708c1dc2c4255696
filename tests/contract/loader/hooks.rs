//! Our `vkGetInstanceProcAddr` and `vkGetDeviceProcAddr`, and the functions that they hand out.

use std::{
    ffi::{CStr, c_char, c_void},
    slice,
};

use ash::vk;

use super::{Spy, limits, spy};

/// With few valid bits, the timestamps are made up: this far apart, and wrapping after the third.
pub const TICKS_PER_STAMP: u64 = 1000;

type Allocator<'a> = *const vk::AllocationCallbacks<'a>;

/// A Vulkan function that runs `$body` with the spy.
macro_rules! hook {
    (|$spy:ident $(, $argument:ident: $type:ty)*| $(-> $result:ty)? $body:block) => {{
        unsafe extern "system" fn hook($($argument: $type),*) $(-> $result)? {
            // SAFETY: the arguments are valid for the function that this stands for.
            spy(|$spy| unsafe { $body })
        }
        hook as *const ()
    }};
}

/// `$look` may check the create info, and change it.
macro_rules! creates {
    ($name:literal, $function:ident, $info:ident, $handle:ident $(, $look:expr)?) => {
        hook!(|spy, device: vk::Device, info: *const vk::$info, allocator: Allocator, out: *mut vk::$handle| -> vk::Result {
            let (info, allocator) = (&mut { *info }, spy.check_callbacks(allocator));
            $($look(&mut *spy, &mut *info);)?
            spy.create($name, (out, 0), |real| (real.$function)(device, info, allocator, out))
        })
    };
}

macro_rules! builds {
    ($name:literal, $function:ident, $info:ident) => {
        hook!(|spy,
               device: vk::Device,
               cache: vk::PipelineCache,
               count: u32,
               info: *const vk::$info,
               allocator: Allocator,
               out: *mut vk::Pipeline|
         -> vk::Result {
            spy.require(cache == spy.pipeline_cache, "built a pipeline without the host's cache");
            let allocator = spy.check_callbacks(allocator);
            *out = vk::Pipeline::null();
            spy.create($name, (out, 0), |real| (real.$function)(device, cache, count, info, allocator, out))
        })
    };
}

macro_rules! destroys {
    ($function:ident, $handle:ident) => {
        hook!(|spy, device: vk::Device, handle: vk::$handle, allocator: Allocator| {
            let allocator = spy.check_callbacks(allocator);
            if spy.forget(handle) {
                (spy.device.fp_v1_0().$function)(device, handle, allocator)
            }
        })
    };
}

macro_rules! may_fail {
    ($name:literal, $function:ident $(, $argument:ident: $type:ty)*) => {
        hook!(|spy, device: vk::Device $(, $argument: $type)*| -> vk::Result {
            spy.fallible($name, |real| (real.$function)(device $(, $argument)*))
        })
    };
}

macro_rules! records {
    ($function:ident $(, $argument:ident: $type:ty)*) => {
        hook!(|spy, buffer: vk::CommandBuffer $(, $argument: $type)*| {
            spy.commands += 1;
            (spy.device.fp_v1_0().$function)(buffer $(, $argument)*)
        })
    };
}

/// # Safety
/// As for `slice::from_raw_parts`, unless `count` is 0.
pub(super) unsafe fn items<'a, T>(first: *const T, count: u32) -> &'a [T] {
    // SAFETY: as the caller promises.
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(first, count as usize) } }
}

extern "system" fn forbidden() {
    panic!("the renderer used a queue, waited, or managed what is the host's");
}

fn is_forbidden(name: &str) -> bool {
    [
        "Queue",
        "Wait",
        "Fence",
        "Semaphore",
        "CommandPool",
        "CommandBuffer",
        "DestroyDevice",
        "DestroyInstance",
    ]
    .iter()
    .any(|word| name.contains(word))
}

#[rustfmt::skip]
fn ownership_hook(name: &str) -> Option<*const ()> {
    Some(match name {
        "vkCreateBuffer" => creates!("vkCreateBuffer", create_buffer, BufferCreateInfo, Buffer),
        "vkCreateImage" => creates!("vkCreateImage", create_image, ImageCreateInfo, Image, Spy::check_image),
        "vkCreateSampler" => creates!("vkCreateSampler", create_sampler, SamplerCreateInfo, Sampler),
        "vkCreateQueryPool" => creates!("vkCreateQueryPool", create_query_pool, QueryPoolCreateInfo, QueryPool),
        "vkCreateDescriptorPool" =>
            creates!("vkCreateDescriptorPool", create_descriptor_pool, DescriptorPoolCreateInfo, DescriptorPool),
        "vkCreateShaderModule" =>
            creates!("vkCreateShaderModule", create_shader_module, ShaderModuleCreateInfo, ShaderModule, Spy::check_shader),
        "vkCreatePipelineLayout" => creates!(
            "vkCreatePipelineLayout", create_pipeline_layout, PipelineLayoutCreateInfo, PipelineLayout, Spy::check_layout),
        "vkCreateImageView" => creates!("vkCreateImageView", create_image_view, ImageViewCreateInfo, ImageView,
            |spy: &mut Spy, info: &mut vk::ImageViewCreateInfo| info.image = spy.real(info.image)),
        "vkCreateGraphicsPipelines" => builds!("vkCreateGraphicsPipelines", create_graphics_pipelines, GraphicsPipelineCreateInfo),
        "vkCreateComputePipelines" => builds!("vkCreateComputePipelines", create_compute_pipelines, ComputePipelineCreateInfo),

        "vkCreateFramebuffer" => hook!(|spy, device: vk::Device, info: *const vk::FramebufferCreateInfo,
                                        allocator: Allocator, out: *mut vk::Framebuffer| -> vk::Result {
            let allocator = spy.check_callbacks(allocator);
            let views = items((*info).p_attachments, (*info).attachment_count);
            let views: Vec<_> = views.iter().map(|&view| spy.real(view)).collect();
            let info = (*info).attachments(&views);
            let result = spy.create("vkCreateFramebuffer", (out, 0), |real| (real.create_framebuffer)(device, &info, allocator, out));
            if result == vk::Result::SUCCESS && spy.attached.is_some() {
                spy.framebuffers.insert(*out, views);
            }
            result
        }),
        "vkCreateRenderPass" => hook!(|spy, device: vk::Device, info: *const vk::RenderPassCreateInfo,
                                       allocator: Allocator, out: *mut vk::RenderPass| -> vk::Result {
            let allocator = spy.check_callbacks(allocator);
            let result = spy.create("vkCreateRenderPass", (out, 0), |real| (real.create_render_pass)(device, info, allocator, out));
            if result == vk::Result::SUCCESS {
                spy.render_passes.insert(*out, items((*info).p_attachments, (*info).attachment_count).to_vec());
            }
            result
        }),
        "vkCreateDescriptorSetLayout" => hook!(|spy, device: vk::Device, info: *const vk::DescriptorSetLayoutCreateInfo,
                                                allocator: Allocator, out: *mut vk::DescriptorSetLayout| -> vk::Result {
            let allocator = spy.check_callbacks(allocator);
            let result = spy.create("vkCreateDescriptorSetLayout", (out, 0), |real| {
                (real.create_descriptor_set_layout)(device, info, allocator, out)
            });
            if result == vk::Result::SUCCESS {
                let bindings = items((*info).p_bindings, (*info).binding_count).iter();
                spy.set_layouts.insert(*out, bindings.map(|slot| (slot.descriptor_type, slot.stage_flags)).collect());
            }
            result
        }),
        "vkAllocateMemory" => hook!(|spy, device: vk::Device, info: *const vk::MemoryAllocateInfo,
                                     allocator: Allocator, out: *mut vk::DeviceMemory| -> vk::Result {
            spy.require(allocator.is_null(), "memory was allocated with callbacks");
            let bytes = (*info).allocation_size;
            spy.create("vkAllocateMemory", (out, bytes), |real| (real.allocate_memory)(device, info, allocator, out))
        }),
        "vkAllocateDescriptorSets" => may_fail!("vkAllocateDescriptorSets", allocate_descriptor_sets,
            info: *const vk::DescriptorSetAllocateInfo, out: *mut vk::DescriptorSet),
        "vkBindBufferMemory" =>
            may_fail!("vkBindBufferMemory", bind_buffer_memory, buffer: vk::Buffer, memory: vk::DeviceMemory, offset: u64),
        "vkBindImageMemory" =>
            may_fail!("vkBindImageMemory", bind_image_memory, image: vk::Image, memory: vk::DeviceMemory, offset: u64),
        "vkMapMemory" => may_fail!("vkMapMemory", map_memory,
            memory: vk::DeviceMemory, offset: u64, size: u64, flags: vk::MemoryMapFlags, out: *mut *mut c_void),

        "vkFreeMemory" => hook!(|spy, device: vk::Device, memory: vk::DeviceMemory, allocator: Allocator| {
            spy.require(allocator.is_null(), "memory was freed with callbacks");
            if spy.forget(memory) {
                (spy.device.fp_v1_0().free_memory)(device, memory, allocator)
            }
        }),
        "vkDestroyBuffer" => destroys!(destroy_buffer, Buffer),
        "vkDestroyDescriptorPool" => destroys!(destroy_descriptor_pool, DescriptorPool),
        "vkDestroyDescriptorSetLayout" => destroys!(destroy_descriptor_set_layout, DescriptorSetLayout),
        "vkDestroyFramebuffer" => destroys!(destroy_framebuffer, Framebuffer),
        "vkDestroyImage" => destroys!(destroy_image, Image),
        "vkDestroyImageView" => destroys!(destroy_image_view, ImageView),
        "vkDestroyPipeline" => destroys!(destroy_pipeline, Pipeline),
        "vkDestroyPipelineLayout" => destroys!(destroy_pipeline_layout, PipelineLayout),
        "vkDestroyQueryPool" => destroys!(destroy_query_pool, QueryPool),
        "vkDestroyRenderPass" => destroys!(destroy_render_pass, RenderPass),
        "vkDestroySampler" => destroys!(destroy_sampler, Sampler),
        "vkDestroyShaderModule" => destroys!(destroy_shader_module, ShaderModule),
        _ => return None,
    })
}

#[rustfmt::skip]
fn frame_hook(name: &str) -> Option<*const ()> {
    Some(match name {
        "vkCmdResetQueryPool" => records!(cmd_reset_query_pool, pool: vk::QueryPool, first: u32, count: u32),
        "vkCmdWriteTimestamp" => records!(cmd_write_timestamp, stage: vk::PipelineStageFlags, pool: vk::QueryPool, query: u32),
        "vkCmdBeginRenderPass" => hook!(|spy, buffer: vk::CommandBuffer, info: *const vk::RenderPassBeginInfo, contents: vk::SubpassContents| {
            spy.commands += 1;
            if let Some(attached) = &mut spy.attached {
                let views = spy.framebuffers[&(*info).framebuffer].iter().copied();
                attached.extend(views.zip(spy.render_passes[&(*info).render_pass].iter().copied()));
            }
            spy.device.cmd_begin_render_pass(buffer, &*info, contents)
        }),
        "vkCmdPipelineBarrier" => hook!(|spy, buffer: vk::CommandBuffer, from: vk::PipelineStageFlags, to: vk::PipelineStageFlags,
                                         flags: vk::DependencyFlags, memory_count: u32, memory: *const vk::MemoryBarrier,
                                         buffer_count: u32, buffers: *const vk::BufferMemoryBarrier,
                                         image_count: u32, images: *const vk::ImageMemoryBarrier| {
            spy.commands += 1;
            let images: Vec<_> = items(images, image_count).iter().map(|barrier| barrier.image(spy.real(barrier.image))).collect();
            spy.device.cmd_pipeline_barrier(buffer, from, to, flags, items(memory, memory_count), items(buffers, buffer_count), &images)
        }),
        "vkGetImageMemoryRequirements" => hook!(|spy, _device: vk::Device, image: vk::Image, out: *mut vk::MemoryRequirements| {
            *out = spy.device.get_image_memory_requirements(spy.real(image));
        }),
        "vkUpdateDescriptorSets" => hook!(|spy, _device: vk::Device, count: u32, writes: *const vk::WriteDescriptorSet,
                                           copy_count: u32, copies: *const vk::CopyDescriptorSet| {
            let mut writes = items(writes, count).to_vec();
            let mut images = vec![vk::DescriptorImageInfo::default(); writes.len()];
            for (write, image) in writes.iter_mut().zip(&mut images) {
                match write.p_image_info.as_ref() {
                    Some(given) => {
                        *image = given.image_view(spy.real(given.image_view));
                        write.p_image_info = image;
                    }
                    None => spy.check_buffer_descriptor(write.descriptor_type, &*write.p_buffer_info),
                }
            }
            spy.device.update_descriptor_sets(&writes, items(copies, copy_count))
        }),
        "vkGetQueryPoolResults" => hook!(|spy, device: vk::Device, pool: vk::QueryPool, first: u32, count: u32, size: usize,
                                          data: *mut c_void, stride: u64, flags: vk::QueryResultFlags| -> vk::Result {
            spy.require(!flags.contains(vk::QueryResultFlags::WAIT), "waited for a query");
            let result = (spy.device.fp_v1_0().get_query_pool_results)(device, pool, first, count, size, data, stride, flags);
            if let Some(bits) = spy.disguise.timestamp_bits {
                for (tick, index) in slice::from_raw_parts_mut(data.cast::<u64>(), count as usize).iter_mut().zip(0_u64..) {
                    *tick = index.wrapping_sub(3).wrapping_mul(TICKS_PER_STAMP) & ((1 << bits) - 1);
                }
            }
            if spy.lost { vk::Result::ERROR_DEVICE_LOST } else { result }
        }),
        _ => return None,
    })
}

#[rustfmt::skip]
fn disguise_hook(name: &str) -> Option<*const ()> {
    Some(match name {
        "vkGetDeviceProcAddr" => get_device_proc_addr as *const (),
        "vkGetPhysicalDeviceProperties" => hook!(|spy, physical: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceProperties| {
            *out = spy.instance.get_physical_device_properties(physical);
            if spy.disguise.timestamp_bits.is_some() {
                (*out).limits.timestamp_period = 1.0;
            }
            if spy.disguise.minimum_limits {
                (*out).limits = limits::minimum((*out).limits);
            }
        }),
        "vkGetPhysicalDeviceFormatProperties" =>
            hook!(|spy, physical: vk::PhysicalDevice, format: vk::Format, out: *mut vk::FormatProperties| {
                *out = spy.instance.get_physical_device_format_properties(physical, format);
                if spy.disguise.missing_formats.contains(&format) {
                    *out = vk::FormatProperties::default();
                }
            }),
        "vkGetPhysicalDeviceQueueFamilyProperties" =>
            hook!(|spy, physical: vk::PhysicalDevice, count: *mut u32, out: *mut vk::QueueFamilyProperties| {
                (spy.instance.fp_v1_0().get_physical_device_queue_family_properties)(physical, count, out);
                if let Some(bits) = spy.disguise.timestamp_bits.filter(|_| !out.is_null()) {
                    slice::from_raw_parts_mut(out, *count as usize).iter_mut().for_each(|family| family.timestamp_valid_bits = bits);
                }
            }),
        _ => return None,
    })
}

/// # Safety
/// `name` is a C string.
unsafe fn look_up(
    name: *const c_char,
    real: impl FnOnce(&Spy) -> vk::PFN_vkVoidFunction,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: as the caller promises.
    let name = unsafe { CStr::from_ptr(name) }.to_str().unwrap();
    let hook = ownership_hook(name).or_else(|| frame_hook(name)).or_else(|| disguise_hook(name));
    match hook.or(is_forbidden(name).then_some(forbidden as *const ())) {
        // SAFETY: a function's address, which the caller casts back to its type.
        Some(hook) => Some(unsafe { std::mem::transmute::<*const (), unsafe extern "system" fn()>(hook) }),
        None => spy(|spy| {
            real(spy).filter(|_| !(spy.disguise.without_debug_utils && name.contains("DebugUtils")))
        }),
    }
}

pub(super) unsafe extern "system" fn get_instance_proc_addr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the arguments are valid for the real function.
    unsafe { look_up(name, |spy| spy.entry.get_instance_proc_addr(instance, name)) }
}

unsafe extern "system" fn get_device_proc_addr(
    device: vk::Device,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the arguments are valid for the real function.
    unsafe { look_up(name, |spy| spy.instance.get_device_proc_addr(device, name)) }
}
