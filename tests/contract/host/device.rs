//! A validated Vulkan 1.1 device with no feature enabled.

use std::{ffi::c_void, sync::Mutex};

use ash::{ext, khr, vk};

type Complaints = Mutex<Vec<String>>;

pub(super) struct Vulkan {
    pub entry: ash::Entry,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub family: u32,
    pub queue: vk::Queue,
    pub pool: vk::CommandPool,
    pub cache: vk::PipelineCache,
    /// The only way to read multisampled depth and stencil without a shader is to resolve them.
    pub render_pass2: khr::create_renderpass2::Device,
    messenger: vk::DebugUtilsMessengerEXT,
    complaints: &'static Complaints,
}

unsafe extern "system" fn complain(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    kind: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    complaints: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer's data, and the pointer that we gave it.
    let (message, complaints) = unsafe { ((*data).message_as_c_str(), &*complaints.cast::<Complaints>()) };
    let message = message.unwrap_or_default().to_string_lossy();
    // The loader's remarks on this machine are general too, and a driver's on our shaders.
    if kind != vk::DebugUtilsMessageTypeFlagsEXT::GENERAL || message.contains("SPIR-V") {
        complaints.lock().unwrap().push(message.into());
    }
    vk::FALSE
}

impl Vulkan {
    pub fn new() -> Self {
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        let complaints: &Complaints = Box::leak(Box::default());
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
        let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
        let extensions = [ext::debug_utils::NAME.as_ptr(), ext::validation_features::NAME.as_ptr()];
        let mut features = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        let info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&extensions)
            .push_next(&mut features);
        let listening = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(
                vk::DebugUtilsMessageTypeFlagsEXT::GENERAL
                    | vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION
                    | vk::DebugUtilsMessageTypeFlagsEXT::PERFORMANCE,
            )
            .pfn_user_callback(Some(complain))
            .user_data(std::ptr::from_ref(complaints).cast_mut().cast());
        // SAFETY: each create info outlives its call.
        unsafe {
            let entry = ash::Entry::load().expect("a Vulkan loader");
            let instance = entry.create_instance(&info, None).expect("a driver and the validation layer");
            let debug = ext::debug_utils::Instance::new(&entry, &instance);
            let messenger = debug.create_debug_utils_messenger(&listening, None).unwrap();
            let is_cpu = |&physical: &_| {
                instance.get_physical_device_properties(physical).device_type == vk::PhysicalDeviceType::CPU
            };
            let physical =
                instance.enumerate_physical_devices().unwrap().into_iter().min_by_key(is_cpu).unwrap();
            let families = instance.get_physical_device_queue_family_properties(physical);
            let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let family = families.iter().position(|family| family.queue_flags.contains(both)).unwrap() as u32;
            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let extensions =
                [khr::create_renderpass2::NAME.as_ptr(), khr::depth_stencil_resolve::NAME.as_ptr()];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions);
            let device = instance.create_device(physical, &info, None).unwrap();
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            Self {
                queue: device.get_device_queue(family, 0),
                pool: device.create_command_pool(&pool, None).unwrap(),
                cache: device.create_pipeline_cache(&Default::default(), None).unwrap(),
                render_pass2: khr::create_renderpass2::Device::new(&instance, &device),
                entry,
                instance,
                physical,
                device,
                family,
                messenger,
                complaints,
            }
        }
    }

    #[track_caller]
    pub fn assert_valid(&self) {
        let complaints = std::mem::take(&mut *self.complaints.lock().unwrap());
        let first = &complaints[..complaints.len().min(3)];
        assert!(first.is_empty(), "{} validation messages:\n{}", complaints.len(), first.join("\n\n"));
    }

    /// Destroying the device is when the layer reports leaks.
    pub fn destroy(&mut self) {
        // SAFETY: the queue is idle, and the host makes no call after this.
        unsafe {
            self.device.destroy_pipeline_cache(self.cache, None);
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            ext::debug_utils::Instance::new(&self.entry, &self.instance)
                .destroy_debug_utils_messenger(self.messenger, None);
            self.instance.destroy_instance(None);
        }
        self.assert_valid();
    }
}
