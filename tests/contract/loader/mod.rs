//! A wrapped loader between the renderer and Vulkan. It counts, fails calls on request, passes the device off
//! as a poorer one, and notes whatever breaks the contract. Its state belongs to the test's thread.

mod hooks;
mod limits;

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
};

use ash::vk::{self, Handle};
pub use hooks::TICKS_PER_STAMP;
pub use limits::SMALLEST_IMAGE_LIMIT;

use crate::heap;

const HOLLOW_HANDLES: u64 = 0xfa4e << 48;

/// How the device differs from the real one, as the renderer sees it.
#[derive(Clone, Default)]
pub struct Disguise {
    pub minimum_limits: bool,
    pub timestamp_bits: Option<u32>,
    pub missing_formats: Vec<vk::Format>,
    pub without_debug_utils: bool,
}

pub struct Spy {
    entry: ash::Entry,
    instance: ash::Instance,
    device: ash::Device,
    disguise: Disguise,
    pipeline_cache: vk::PipelineCache,
    set_layouts: HashMap<vk::DescriptorSetLayout, Vec<(vk::DescriptorType, vk::ShaderStageFlags)>>,
    /// The renderer's objects, each with its bytes if it is memory.
    live: HashMap<(vk::ObjectType, u64), u64>,
    /// The layer never repeats a handle, so a host that recycles them gives the renderer these aliases.
    aliases: HashMap<u64, u64>,
    calls: BTreeMap<&'static str, u64>,
    /// How many more calls succeed.
    fuse: Option<u32>,
    failing: Option<&'static str>,
    pub lost: bool,
    /// The user data of the allocation callbacks that every call must have.
    pub callbacks: Option<usize>,
    /// Makes up shader modules and pipelines, which are slow to build. Nothing may name or bind them.
    pub hollow: bool,
    /// Barriers, render passes and query commands: no pass begins with anything else.
    pub commands: u64,
    pub offences: Vec<String>,
    render_passes: HashMap<vk::RenderPass, Vec<vk::AttachmentDescription>>,
    framebuffers: HashMap<vk::Framebuffer, Vec<vk::ImageView>>,
    /// While it is `Some`, each attachment of each render pass that begins.
    pub attached: Option<Vec<(vk::ImageView, vk::AttachmentDescription)>>,
}

thread_local! {
    static SPY: RefCell<Option<Spy>> = const { RefCell::new(None) };
}

pub fn spy<R>(action: impl FnOnce(&mut Spy) -> R) -> R {
    heap::uncounted(|| SPY.with_borrow_mut(|spy| action(spy.as_mut().expect("a host on this thread"))))
}

/// The function tables to give the renderer.
pub fn wrap(
    entry: &ash::Entry,
    instance: &ash::Instance,
    device: &ash::Device,
    pipeline_cache: vk::PipelineCache,
    disguise: Disguise,
) -> (ash::Instance, ash::Device) {
    SPY.set(Some(Spy {
        entry: entry.clone(),
        instance: instance.clone(),
        device: device.clone(),
        disguise,
        pipeline_cache,
        set_layouts: HashMap::new(),
        live: HashMap::new(),
        aliases: HashMap::new(),
        calls: BTreeMap::new(),
        fuse: None,
        failing: None,
        lost: false,
        callbacks: None,
        hollow: false,
        commands: 0,
        offences: Vec::new(),
        render_passes: HashMap::new(),
        framebuffers: HashMap::new(),
        attached: None,
    }));
    let loader = ash::StaticFn { get_instance_proc_addr: hooks::get_instance_proc_addr };
    // SAFETY: every hook has the signature of the function that it stands for.
    unsafe {
        let instance = ash::Instance::load(&loader, instance.handle());
        let device = ash::Device::load(instance.fp_v1_0(), device.handle());
        (instance, device)
    }
}

/// Runs `work` with the allocation or creation call number `index` failing, and any retry of it.
/// Also gives that function's name, if `work` got so far.
pub fn with_failure<R>(index: u32, work: impl FnOnce() -> R) -> (R, Option<&'static str>) {
    spy(|spy| spy.fuse = Some(index));
    let result = work();
    spy(|spy| {
        spy.fuse = None;
        (result, spy.failing.take())
    })
}

impl Spy {
    pub fn live_objects(&self) -> usize {
        self.live.len()
    }

    pub fn device_bytes(&self) -> u64 {
        self.live.values().sum()
    }

    /// How often each function that allocates or creates has been called.
    pub fn calls(&self) -> BTreeMap<&'static str, u64> {
        self.calls.clone()
    }

    pub fn pipelines_built(&self) -> u64 {
        self.calls.iter().filter(|(name, _)| name.ends_with("Pipelines")).map(|(_, count)| count).sum()
    }

    pub fn alias<T: Handle>(&mut self, alias: u64, real: T) -> T {
        self.aliases.insert(alias, real.as_raw());
        T::from_raw(alias)
    }

    fn real<T: Handle + Copy>(&self, handle: T) -> T {
        self.aliases.get(&handle.as_raw()).map_or(handle, |&real| T::from_raw(real))
    }

    fn require(&mut self, holds: bool, otherwise: &str) {
        if !holds {
            self.offences.push(otherwise.into());
        }
    }

    /// Gives those for the driver.
    ///
    /// # Safety
    /// `given` is null or valid.
    unsafe fn check_callbacks<'a>(
        &mut self,
        given: *const vk::AllocationCallbacks,
    ) -> *const vk::AllocationCallbacks<'a> {
        // SAFETY: as the caller promises.
        let user_data = unsafe { given.as_ref() }.map(|given| given.p_user_data.addr());
        self.require(user_data == self.callbacks, "a call had other allocation callbacks than the host's");
        std::ptr::null()
    }

    fn fallible(
        &mut self,
        name: &'static str,
        call: impl FnOnce(&ash::DeviceFnV1_0) -> vk::Result,
    ) -> vk::Result {
        *self.calls.entry(name).or_default() += 1;
        if self.fuse == Some(0) {
            self.failing = Some(name);
        }
        self.fuse = self.fuse.and_then(|left| left.checked_sub(1));
        match self.failing == Some(name) {
            _ if self.lost => vk::Result::ERROR_DEVICE_LOST,
            true => vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
            false => call(self.device.fp_v1_0()),
        }
    }

    /// # Safety
    /// `call` writes a handle to `created` when it succeeds.
    unsafe fn create<T: Handle + Copy>(
        &mut self,
        name: &'static str,
        (created, bytes): (*mut T, u64),
        call: impl FnOnce(&ash::DeviceFnV1_0) -> vk::Result,
    ) -> vk::Result {
        let is_hollow =
            self.hollow && [vk::ObjectType::PIPELINE, vk::ObjectType::SHADER_MODULE].contains(&T::TYPE);
        let made_up = T::from_raw(HOLLOW_HANDLES | self.calls.values().sum::<u64>());
        let result = self.fallible(name, |real| {
            if !is_hollow {
                return call(real);
            }
            // SAFETY: where `call` would have written.
            unsafe { *created = made_up };
            vk::Result::SUCCESS
        });
        if result == vk::Result::SUCCESS {
            // SAFETY: as the caller promises.
            self.live.insert((T::TYPE, unsafe { *created }.as_raw()), bytes);
        }
        result
    }

    /// Whether the driver has the object too.
    fn forget<T: Handle + Copy>(&mut self, handle: T) -> bool {
        let was_its_own = self.live.remove(&(T::TYPE, handle.as_raw())).is_some();
        self.require(was_its_own, "destroyed an object that is not the renderer's");
        handle.as_raw() >> 48 != HOLLOW_HANDLES >> 48
    }
}
