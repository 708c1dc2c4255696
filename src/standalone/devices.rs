//! Listing the physical devices, and choosing one.

use std::fmt;

use ash::{khr, vk};

use super::{
    Error, GpuOptions, Result,
    error::During,
    instance::{Instance, offers},
};

/// The kinds of device, best first, with the words for them.
const KINDS: [(vk::PhysicalDeviceType, &str); 4] = [
    (vk::PhysicalDeviceType::DISCRETE_GPU, "discrete GPU"),
    (vk::PhysicalDeviceType::INTEGRATED_GPU, "integrated GPU"),
    (vk::PhysicalDeviceType::VIRTUAL_GPU, "virtual GPU"),
    (vk::PhysicalDeviceType::CPU, "CPU"),
];
/// A longer number is part of a name, such as 4090.
const LONGEST_INDEX: usize = 2;

/// A physical device. It displays as one line for a list.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// Its place in the loader's list, from 0.
    pub index: usize,
    /// The driver's name for it.
    pub name: String,
    /// Its type, Vulkan version and limits.
    pub properties: vk::PhysicalDeviceProperties,
    /// Whether passes can be timed on it.
    pub timestamps: bool,
    /// What it lacks, if we cannot use it.
    pub lacks: Option<&'static str>,
    pub(super) handle: vk::PhysicalDevice,
    pub(super) queue_family: u32,
    pub(super) portability_subset: bool,
}

impl DeviceInfo {
    fn rank(&self) -> usize {
        KINDS.iter().position(|(kind, _)| *kind == self.properties.device_type).unwrap_or(KINDS.len())
    }

    fn matches(&self, wanted: &str) -> bool {
        match wanted.parse::<usize>() {
            Ok(index) if wanted.len() <= LONGEST_INDEX => index == self.index,
            _ => self.name.to_lowercase().contains(&wanted.to_lowercase()),
        }
    }
}

impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = KINDS.get(self.rank()).map_or("other", |(_, words)| words);
        let version = self.properties.api_version;
        let (major, minor) = (vk::api_version_major(version), vk::api_version_minor(version));
        write!(f, "{}: {}, {kind}, Vulkan {major}.{minor}", self.index, self.name)?;
        match self.lacks {
            Some(lacks) => write!(f, ", unusable without {lacks}"),
            None if !self.timestamps => write!(f, ", no timestamps"),
            None => Ok(()),
        }
    }
}

/// Every device, of which there is at least one.
pub(super) fn list(instance: &Instance, options: &GpuOptions) -> Result<Vec<DeviceInfo>> {
    let instance = &instance.raw;
    // SAFETY: the instance is alive.
    let handles = match unsafe { instance.enumerate_physical_devices() } {
        // The loader's answer when no installed driver finds its hardware.
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        listed => listed.during("list the Vulkan devices")?,
    };
    if handles.is_empty() {
        return Err(Error::NoVulkan("found no Vulkan device".into()));
    }
    let describe = |(index, handle)| {
        // SAFETY: the handle comes from this instance.
        let (properties, families, extensions) = unsafe {
            (
                instance.get_physical_device_properties(handle),
                instance.get_physical_device_queue_family_properties(handle),
                instance
                    .enumerate_device_extension_properties(handle)
                    .during("list a device's extensions")?,
            )
        };
        let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family = families.iter().position(|family| family.queue_flags.contains(needed));
        let requirements = [
            (properties.api_version >= vk::API_VERSION_1_1, "Vulkan 1.1"),
            (family.is_some(), "a graphics and compute queue"),
            (!options.swapchain || offers(&extensions, khr::swapchain::NAME), "a swapchain"),
        ];
        Ok(DeviceInfo {
            index,
            name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
            properties,
            timestamps: family.is_some_and(|family| families[family].timestamp_valid_bits > 0),
            lacks: requirements.iter().find(|(met, _)| !met).map(|(_, lacks)| *lacks),
            handle,
            queue_family: family.unwrap_or(0) as u32,
            portability_subset: offers(&extensions, khr::portability_subset::NAME),
        })
    };
    handles.into_iter().enumerate().map(describe).collect()
}

pub(super) fn choose(devices: &[DeviceInfo], wanted: Option<&str>) -> Result<DeviceInfo> {
    let usable = devices.iter().filter(|device| device.lacks.is_none());
    let matching = usable.filter(|device| wanted.is_none_or(|wanted| device.matches(wanted.trim())));
    matching.min_by_key(|device| device.rank()).cloned().ok_or_else(|| {
        let listing: String = devices.iter().map(|device| format!("\n  {device}")).collect();
        match wanted {
            Some(wanted) => Error::NoSuchDevice(format!("device {wanted:?} is no usable one of:{listing}")),
            None => Error::NoVulkan(format!("found no usable Vulkan device among:{listing}")),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn devices() -> Vec<DeviceInfo> {
        let rows = [
            ("llvmpipe (LLVM 15)", vk::PhysicalDeviceType::CPU, None),
            ("Old Card", vk::PhysicalDeviceType::DISCRETE_GPU, Some("Vulkan 1.1")),
            ("Laptop Graphics", vk::PhysicalDeviceType::INTEGRATED_GPU, None),
            ("Big Card 4090", vk::PhysicalDeviceType::DISCRETE_GPU, None),
        ];
        let device = |(index, (name, device_type, lacks)): (_, (&str, _, _))| DeviceInfo {
            index,
            name: name.into(),
            properties: vk::PhysicalDeviceProperties { device_type, ..Default::default() },
            timestamps: true,
            lacks,
            handle: vk::PhysicalDevice::null(),
            queue_family: 0,
            portability_subset: false,
        };
        rows.into_iter().enumerate().map(device).collect()
    }

    #[test]
    fn the_best_usable_match_is_chosen() {
        let chosen = |wanted| choose(&devices(), wanted).ok().map(|device| device.index);
        assert_eq!(chosen(None), Some(3));
        assert_eq!(chosen(Some("2")), Some(2));
        assert_eq!(chosen(Some("LLVMPIPE")), Some(0));
        assert_eq!(chosen(Some("card")), Some(3));
        assert_eq!(chosen(Some("4090")), Some(3));
        assert_eq!(chosen(Some("1")), None);
        assert_eq!(chosen(Some("15")), None);
    }
}
