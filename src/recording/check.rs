//! Checks a view against its target, and works out its camera.

use ash::vk::{self, Format, ImageLayout as Layout};
use bytemuck::Zeroable;
use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::{
    DrawList, Encoding, Error, HostImage, IdImage, KeyColor, Result, View,
    error::{at_most, non_null, require, within},
    gpu::{Device, format},
    ids::IdTexels,
    limits,
    passes::{area::Area, formats::Formats, render_grid::RenderGrid},
    plan::{
        Camera,
        records::{LightRecord, ViewRecord, flag_if, view_flag},
    },
};

fn check_image(what: &'static str, image: &HostImage) -> Result<()> {
    non_null(what, image.image)?;
    non_null(what, image.view)?;
    require(!matches!(image.exit_layout, Layout::UNDEFINED | Layout::PREINITIALIZED), || {
        format!("{what} cannot be left in the layout {:?}", image.exit_layout)
    })
}

/// In the order of [`IdImage::images`].
const ID_IMAGES: [&str; 4] =
    ["the id image", "the ids' depth image", "the ids' image of normals", "the ids' image of colours"];

fn id_images(view: &View) -> impl Iterator<Item = (&'static str, (HostImage, Format))> + Clone + use<> {
    let images = view.ids.map(|ids| ids.images()).unwrap_or_default();
    ID_IMAGES.into_iter().zip(images).filter_map(|(what, image)| Some((what, image?)))
}

/// All that [`check_view`] leaves: the handles, and what they name.
pub(super) fn check_handles(view: &View) -> Result<()> {
    view.memory.map_or(Ok(()), |given| non_null("the view's memory", given.memory))?;
    let own = [
        ("the colour image", Some(view.color)),
        ("the depth image", view.depth),
        ("the resolve image", view.resolve),
        ("the key-colour source", view.key_source),
    ];
    let own = own.into_iter().filter_map(|(what, image)| Some((what, image?)));
    let images = own.chain(id_images(view).map(|(what, (image, _))| (what, image)));
    // Ids may be in the stencil of the view's depth, or of their own.
    let shared = view.ids.and_then(|ids| match ids.texels()? {
        IdTexels::Depths => Some((ID_IMAGES[1], ID_IMAGES[0])),
        _ => (format::has_stencil(ids.format) && !ids.full_size).then_some((ID_IMAGES[0], "the depth image")),
    });
    for (index, (what, image)) in images.clone().enumerate() {
        check_image(what, &image)?;
        let is_twin =
            |&(other, before): &(&str, HostImage)| before.is_same_as(&image) && shared != Some((what, other));
        if let Some((other, _)) = images.clone().take(index).find(is_twin) {
            return Err(Error::Invalid(format!("{what} is also {other}")));
        }
    }
    Ok(())
}

/// Vulkan does not tell an image's size, but its bytes give away one that was rendered at a lower resolution.
///
/// # Safety
/// The view's images are valid.
pub(super) unsafe fn check_sizes(
    view: &View,
    formats: &Formats,
    viewport: vk::Rect2D,
    device: &Device,
) -> Result<()> {
    let ids = id_images(view).map(|image| (image, RenderGrid::of_ids(view, viewport)));
    let depth = view.depth.zip(formats.host.depth).map(|depth| ("the depth image", depth));
    for ((what, (image, format)), grid) in ids.chain(depth.zip(Some(RenderGrid::of_depth(view, viewport)))) {
        let [width, height] = (grid.area.last + 1).as_uvec2().into();
        // SAFETY: as the caller promises.
        let bytes = unsafe { device.raw.get_image_memory_requirements(image.image) }.size;
        require(bytes >= u64::from(width * height) * format::least_texel_bytes(format), || {
            format!("{what} is smaller than {width}x{height} pixels: give the view its render size")
        })?;
    }
    Ok(())
}

fn check_ids(ids: &IdImage, view: &View, formats: &Formats, device: &vk::PhysicalDeviceLimits) -> Result<()> {
    let texels = ids.texels().ok_or(Error::Format { role: "an id image", format: ids.format })?;
    require(texels != IdTexels::Integers || ids.integer_bits() != 0, || {
        format!("the ids' bits are {:#x}, and {:?} has none of them", ids.bits, ids.format)
    })?;
    // Ids that are no integers have a blank stencil beside them.
    let reads_stencil = format::has_stencil(ids.format) || texels != IdTexels::Integers;
    if ids.multisampled
        && reads_stencil
        && !device.sampled_image_stencil_sample_counts.contains(formats.depth_samples)
    {
        return Err(Error::Unsupported(format!(
            "reading a stencil of {} samples",
            formats.depth_samples.as_raw()
        )));
    }
    if let Some((_, format)) = ids.depth {
        format::depth_step(format).ok_or(Error::Format { role: "the ids' depth image", format })?;
        require(view.depth.is_some(), || "ids with a depth of their own need the view's depth too".into())?;
    }
    require(!ids.full_size || ids.depth.is_some() || view.depth.is_none(), || {
        "ids of full_size need a depth of their own".into()
    })?;
    if let Some((_, format)) = ids.normals {
        format::biases_normals(format).ok_or(Error::Format { role: "the ids' normals", format })?;
    }
    if let Some((_, format)) = ids.colors {
        format::color_encoding(format).ok_or(Error::Format { role: "the ids' colours", format })?;
    }
    Ok(())
}

fn check_render_size(view: &View, formats: &Formats) -> Result<()> {
    view.jitter.into_iter().try_for_each(|axis| within("the view's jitter in pixels", axis, -1.0, 1.0))?;
    let ([width, height], [most_wide, most_high]) = (view.render_size.unwrap_or(view.size), view.size);
    require((1..=most_wide).contains(&width) && (1..=most_high).contains(&height), || {
        format!(
            "the render size of {width}x{height} is empty or larger than the target of {most_wide}x{most_high}"
        )
    })?;
    require(formats.can_resample() || view.render_size.is_none() && view.jitter == [0.0; 2], || {
        "a render size or a jitter needs a target with one sample and no stencil_bits".into()
    })
}

/// Returns the viewport.
pub(super) fn check_view(
    view: &View,
    formats: &Formats,
    device: &vk::PhysicalDeviceLimits,
) -> Result<vk::Rect2D> {
    require(!view.line_depth || view.depth.is_some() && formats.host.depth_writes, || {
        "line_depth needs a depth image, and a target with depth_writes".into()
    })?;
    require(view.depth.is_some() == formats.host.depth.is_some(), || {
        "a view has a depth image exactly when its target's format has a depth".into()
    })?;
    require(
        formats.host.depth_writes || view.depth.is_none_or(|depth| depth.entry_layout != Layout::UNDEFINED),
        || "a depth image that we may only read cannot enter in the layout UNDEFINED".into(),
    )?;
    require(view.resolve.is_none() || formats.has_color_samples(), || {
        "a target with one sample cannot be resolved".into()
    })?;
    require(view.key_source.is_none() || view.key_color.is_some(), || {
        "key_source is set without key_color".into()
    })?;
    view.ids.map_or(Ok(()), |ids| check_ids(&ids, view, formats, device))?;
    view.key_color.as_ref().map_or(Ok(()), KeyColor::check)?;
    within("the view's scale", view.scale, 0.01, 8.0)?;
    require(view.time.is_finite() && view.clear.is_none_or(|color| color.is_finite()), || {
        "the view's time or clear colour is not finite".into()
    })?;

    let [width, height] = view.size;
    let largest = limits::IMAGE_SIDE.min(device.max_framebuffer_width).min(device.max_framebuffer_height);
    at_most("the target's longer side", width.max(height).into(), largest.into())?;
    let viewport = view.viewport.unwrap_or(vk::Extent2D { width, height }.into());
    let fits = |offset: i32, extent: u32, side: u32| {
        offset >= 0 && extent > 0 && (offset as u32).saturating_add(extent) <= side
    };
    require(
        fits(viewport.offset.x, viewport.extent.width, width)
            && fits(viewport.offset.y, viewport.extent.height, height),
        || format!("the viewport {viewport:?} is empty or outside the target of {width}x{height} pixels"),
    )?;
    check_render_size(view, formats)?;
    Ok(viewport)
}

pub(super) fn camera(view: &View, viewport: vk::Rect2D, formats: &Formats) -> Result<Camera> {
    let size = Vec2::new(viewport.extent.width as f32, viewport.extent.height as f32);
    let mut matrix =
        Mat4::from_cols_array_2d(&view.view_projection.unwrap_or_else(|| View::pixel_camera(size.into())));
    match view.view_projection {
        Some(_) if view.y_up => matrix = Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)) * matrix,
        None if formats.host.reverse_z => matrix.z_axis *= -1.0,
        _ => {}
    }
    let of_ids = view.ids.and_then(|ids| format::depth_step(ids.depth?.1)).unwrap_or_default();
    Camera::new(
        matrix,
        size,
        formats.host.reverse_z,
        [0, 1].map(|index| formats.depth_step[index].max(of_ids[index])),
    )
}

pub(super) fn view_record(
    view: &View,
    (viewport, grid, id_grid): (vk::Rect2D, &RenderGrid, &RenderGrid),
    camera: &Camera,
    formats: &Formats,
    list: &DrawList,
    (draws_with_depth, depth_area): (bool, Area),
    sub_pixel_bits: u32,
) -> Result<ViewRecord> {
    at_most("the number of lights", list.lights.len() as u64, limits::LIGHTS as u64)?;
    let mut lights = [LightRecord::zeroed(); limits::LIGHTS];
    for (record, light) in lights.iter_mut().zip(&list.lights) {
        let color = Vec4::from(light.color.to_linear());
        require(color.is_finite() && Vec3::from(light.vector).is_finite() && light.range > 0.0, || {
            format!("a light is not finite, or has no range: {light:?}")
        })?;
        *record = LightRecord {
            color: color.truncate().into(),
            kind: light.kind as u32,
            vector: light.vector,
            range: light.range,
        };
    }
    // Without the host's depth, ids take that of our own parts, if there are any at their pixels.
    let ids_lack_depth = view.depth.is_none() && (grid.resamples || !draws_with_depth);
    // A resampled depth that we do not draw with starts where it is first needed.
    let is_cropped = grid.resamples && view.depth.is_some() && !draws_with_depth;
    Ok(ViewRecord {
        view_projection: camera.matrix.to_cols_array_2d(),
        origin: [viewport.offset.x, viewport.offset.y],
        size: [viewport.extent.width, viewport.extent.height],
        eye: camera.eye().into(),
        depth_curve: camera.depth_curve,
        depth_slope: camera.depth_slope,
        w_slope: camera.w_slope,
        w_near: camera.w_near,
        depth_step: camera.depth_step,
        time: view.time,
        flags: flag_if(formats.encoding == Encoding::Gamma, view_flag::GAMMA)
            | flag_if(camera.reverse_z, view_flag::REVERSE_Z)
            | flag_if(grid.resamples, view_flag::RESAMPLES)
            | flag_if(ids_lack_depth, view_flag::IDS_LACK_DEPTH),
        light_count: list.lights.len() as u32,
        horizon_depth: camera.horizon_depth,
        pixel_size: camera.pixel_size,
        sub_pixel: 0.5_f32.powi(sub_pixel_bits.min(8) as i32),
        render_scale: grid.scale.into(),
        jitter: grid.jitter.into(),
        render_area: grid.area.words(),
        id_scale: id_grid.scale.into(),
        id_jitter: id_grid.jitter.into(),
        id_viewport: id_grid.area.words(),
        id_area: id_grid.id_area.unwrap_or(id_grid.area).words(),
        id_texels: view.ids.and_then(|ids| ids.texels()).map_or(0, |texels| texels as u32),
        id_bits: view.ids.map_or(0, |ids| ids.integer_bits()),
        depth_area: depth_area.words(),
        lights,
        depth_origin: if is_cropped { -depth_area.first } else { Area::of_rect(viewport).first }.into(),
    })
}
