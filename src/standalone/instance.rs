//! The loader, the instance, and the errors that the validation layer reports.

use std::{
    ffi::{CStr, c_void},
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use ash::{ext, khr, vk};

use super::{Error, GpuOptions, Result, error::During};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
/// One mistake repeats in every frame, and the first few reports say it all.
const MOST_ERRORS_KEPT: usize = 16;

#[derive(Default)]
pub(super) struct ValidationLog(Mutex<Vec<String>>);

impl ValidationLog {
    /// Fails with the errors reported since the last call.
    pub fn check(&self) -> Result<()> {
        let errors = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if errors.is_empty() { Ok(()) } else { Err(Error::Validation(errors)) }
    }
}

impl Drop for ValidationLog {
    fn drop(&mut self) {
        if let Err(unread) = self.check() {
            eprintln!("{unread}");
        }
    }
}

unsafe extern "system" fn log_error(
    _severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _types: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and `log` is the one that `Instance` keeps until it is destroyed.
    let (message, log) = unsafe { ((*data).message_as_c_str(), &*log.cast::<ValidationLog>()) };
    let mut errors = log.0.lock().unwrap_or_else(PoisonError::into_inner);
    if errors.len() < MOST_ERRORS_KEPT {
        errors.push(message.unwrap_or_default().to_string_lossy().into_owned());
    }
    vk::FALSE
}

pub(super) fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

fn switch_on(setting: &'static CStr) -> vk::LayerSettingEXT<'static> {
    let setting = vk::LayerSettingEXT::default()
        .layer_name(VALIDATION_LAYER)
        .setting_name(setting)
        .ty(vk::LayerSettingTypeEXT::BOOL32)
        .values(bytemuck::bytes_of(&vk::TRUE));
    // `values` counts bytes, where Vulkan wants values.
    vk::LayerSettingEXT { value_count: 1, ..setting }
}

/// Where the Vulkan SDK and Homebrew put the loader. macOS does not search these folders by itself.
fn macos_loaders() -> impl Iterator<Item = PathBuf> {
    let sdk = std::env::var_os("VULKAN_SDK").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let prefixes = sdk.into_iter().chain(["/usr/local", "/opt/homebrew"].map(PathBuf::from));
    prefixes.map(|prefix| prefix.join("lib/libvulkan.1.dylib"))
}

fn load() -> Result<ash::Entry> {
    let mut elsewhere = macos_loaders().filter(|_| cfg!(target_os = "macos"));
    // SAFETY: the system's Vulkan loader is sound to load, and the entry outlives all that is made from it.
    let loaded = unsafe {
        ash::Entry::load()
            .or_else(|cause| elsewhere.find_map(|path| ash::Entry::load_from(path).ok()).ok_or(cause))
    };
    loaded.map_err(|cause| Error::NoVulkan(format!("found no Vulkan loader: {cause}")))
}

pub(super) struct Instance {
    pub raw: ash::Instance,
    pub debug_utils: bool,
    pub log: Arc<ValidationLog>,
    messenger: vk::DebugUtilsMessengerEXT,
    pub entry: ash::Entry,
}

impl Instance {
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let entry = load()?;
        // SAFETY: the call takes no handle.
        let extensions_of = |layer| unsafe { entry.enumerate_instance_extension_properties(layer) };
        let offered = extensions_of(None).during("list the instance's extensions")?;

        let mut extensions = options.instance_extensions.clone();
        let debug_utils = options.validate || offers(&offered, ext::debug_utils::NAME);
        extensions.extend(debug_utils.then_some(ext::debug_utils::NAME));
        let application =
            vk::ApplicationInfo::default().application_name(c"ash-outline").api_version(vk::API_VERSION_1_1);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // RenderDoc's layer refuses this extension, which only Apple's systems cannot do without.
        let wants_portability = options.layers.is_empty() || cfg!(target_vendor = "apple");
        if wants_portability && offers(&offered, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME);
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }

        let log = Arc::<ValidationLog>::default();
        let messenger_info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(log_error))
            .user_data(Arc::as_ptr(&log).cast_mut().cast());
        let mut chained_messenger = messenger_info;
        let mut layers: Vec<_> = options.layers.iter().map(|name| name.as_ptr()).collect();
        let switches = [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(switch_on);
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&switches);
        let mut features = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        if options.validate {
            let of_layer = extensions_of(Some(VALIDATION_LAYER)).map_err(|_| Error::NoValidationLayer)?;
            layers.push(VALIDATION_LAYER.as_ptr());
            info = info.push_next(&mut chained_messenger);
            // Newer layers deprecate the features extension, and older ones have no other.
            if offers(&of_layer, ext::layer_settings::NAME) {
                // The layer reads these without the extension enabled, and an older loader refuses its name.
                info = info.push_next(&mut settings);
            } else {
                extensions.push(ext::validation_features::NAME);
                info = info.push_next(&mut features);
            }
        }

        let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        info = info.enabled_layer_names(&layers).enabled_extension_names(&names);
        // SAFETY: all that `info` points to lives through the call, and `log` as long as the instance.
        let raw = match unsafe { entry.create_instance(&info, None) } {
            Err(vk::Result::ERROR_LAYER_NOT_PRESENT) if options.layers.is_empty() => {
                return Err(Error::NoValidationLayer);
            }
            Err(vk::Result::ERROR_LAYER_NOT_PRESENT) => {
                return Err(Error::NoLayer(format!("{:?}", options.layers)));
            }
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => {
                return Err(Error::NoVulkan("found no Vulkan 1.1 driver".into()));
            }
            Err(vk::Result::ERROR_EXTENSION_NOT_PRESENT) => {
                return Err(Error::NoVulkan(format!("found no Vulkan driver with {extensions:?}")));
            }
            created => created.during("create a Vulkan instance")?,
        };
        let mut instance =
            Self { raw, debug_utils, log, messenger: vk::DebugUtilsMessengerEXT::null(), entry };
        if options.validate {
            // SAFETY: debug utils is enabled, and `drop` destroys the messenger before the log.
            instance.messenger =
                unsafe { instance.debug().create_debug_utils_messenger(&messenger_info, None) }
                    .during("listen to the validation layer")?;
        }
        Ok(instance)
    }

    fn debug(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the only owner that makes a device destroys it first.
        unsafe {
            if self.messenger != vk::DebugUtilsMessengerEXT::null() {
                self.debug().destroy_debug_utils_messenger(self.messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
