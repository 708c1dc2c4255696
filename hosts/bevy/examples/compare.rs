//! Times our lines beside the flood mode of `bevy_mod_outline`, in one app: `compare [WIDTH HEIGHT [FRAMES]]`.
//!
//! Spheres stand in a grid, each at its own depth. A figure is what the lines add to the GPU's median time for a frame.

#[expect(dead_code, reason = "it takes no picture")]
mod headless;

use bevy::{
    log::{Level, LogPlugin},
    prelude::*,
    render::{
        RenderApp,
        renderer::{
            PendingCommandBuffers, RenderAdapterInfo, RenderDevice, RenderGraph, RenderGraphSystems,
            RenderQueue,
        },
        settings::InstanceFlags,
    },
};
use bevy_ash_outline::{OutlinePlugin, Outlined};
use bevy_mod_outline::{OutlineMode, OutlineVolume};
use headless::Headless;
use wgpu::BufferUsages as Usages;

const WARM_UP: usize = 2;

/// Two timestamps round all that a frame submits.
struct Stopwatch {
    queries: wgpu::QuerySet,
    buffers: [wgpu::Buffer; 2],
}

impl Stopwatch {
    fn install(app: &mut App) -> Self {
        let device = app.world().resource::<RenderDevice>().wgpu_device().clone();
        let queries = device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        });
        let buffers =
            [Usages::QUERY_RESOLVE | Usages::COPY_SRC, Usages::COPY_DST | Usages::MAP_READ].map(|usage| {
                device.create_buffer(&wgpu::BufferDescriptor {
                    label: None,
                    size: 16,
                    usage,
                    mapped_at_creation: false,
                })
            });
        let [start, stop] = [0, 1].map(|index| {
            let (device, queries) = (device.clone(), queries.clone());
            move |mut pending: ResMut<PendingCommandBuffers>| {
                let mut encoder = device.create_command_encoder(&default());
                encoder.write_timestamp(&queries, index);
                pending.push([encoder.finish()]);
            }
        });
        let stop = stop.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
        app.sub_app_mut(RenderApp).add_systems(RenderGraph, (start.before(RenderGraphSystems::Begin), stop));
        Self { queries, buffers }
    }

    /// In milliseconds.
    fn time_a_frame(&self, app: &mut Headless) -> f64 {
        app.draw_frames(1);
        let (device, queue) = (app.world().resource::<RenderDevice>(), app.world().resource::<RenderQueue>());
        let [resolved, readable] = &self.buffers;
        let mut encoder = device.create_command_encoder(&default());
        encoder.resolve_query_set(&self.queries, 0..2, resolved, 0);
        encoder.copy_buffer_to_buffer(resolved, 0, readable, 0, 16);
        queue.submit([encoder.finish()]);
        readable.map_async(wgpu::MapMode::Read, .., |result| result.expect("it can be read"));
        device.poll(wgpu::PollType::wait_indefinitely()).expect("the device works");
        let [start, stop] =
            [0, 1].map(|at| u64::from_le_bytes(readable.get_mapped_range(..).as_chunks().0[at]));
        readable.unmap();
        stop.wrapping_sub(start) as f64 * f64::from(queue.get_timestamp_period()) / 1e6
    }

    /// The grids take turns frame by frame, since a card's clock follows its load.
    fn medians(&self, app: &mut Headless, grids: [Entity; 3], frames: usize) -> [f64; 3] {
        let mut times = [const { Vec::new() }; 3];
        for turn in (0..3).cycle().take(3 * (WARM_UP + frames)) {
            for (index, &grid) in grids.iter().enumerate() {
                app.world_mut().entity_mut(grid).insert(if index == turn {
                    Visibility::Visible
                } else {
                    Visibility::Hidden
                });
            }
            times[turn].push(self.time_a_frame(app));
        }
        times.map(|mut all| *all[WARM_UP..].select_nth_unstable_by(frames / 2, f64::total_cmp).1)
    }
}

/// One unit is a pixel.
fn spawn_grid(world: &mut World, count: u32, size: Vec2, outline: impl Bundle + Clone) -> Entity {
    let columns = (count as f32 * size.x / size.y).sqrt().ceil() as u32;
    let cell = size / UVec2::new(columns, count.div_ceil(columns)).as_vec2();
    let mesh = world.add_asset(Sphere::new(0.3 * cell.min_element()).mesh().uv(32, 16));
    let material = world.add_asset::<StandardMaterial>(StandardMaterial { unlit: true, ..default() });
    let places = (0..count).map(|index| {
        let centre = (UVec2::new(index % columns, index / columns).as_vec2() + 0.5) * cell - size / 2.0;
        Transform::from_translation(centre.extend(-(index as f32)))
    });
    let grid = world.spawn((Transform::default(), Visibility::Hidden)).id();
    for place in places {
        world.spawn((
            Mesh3d(mesh.clone()),
            MeshMaterial3d(material.clone()),
            place,
            outline.clone(),
            ChildOf(grid),
        ));
    }
    grid
}

fn main() -> Result {
    let mut numbers = [1920, 1080, 51];
    for (number, argument) in numbers.iter_mut().zip(std::env::args().skip(1)) {
        *number = argument.parse::<std::num::NonZeroU32>()?.get();
    }
    let [width, height, frames] = numbers;
    let plugins = headless::default_plugins(headless::vulkan(InstanceFlags::empty()), ".");
    let plugins = (
        plugins.set(LogPlugin { level: Level::WARN, ..default() }),
        OutlinePlugin,
        bevy_mod_outline::OutlinePlugin::JUMP_FLOOD,
    );
    let mut app = Headless::new(plugins, [width, height]);
    let stopwatch = Stopwatch::install(&mut app);
    let lens =
        Projection::from(OrthographicProjection { far: 4000.0, ..OrthographicProjection::default_3d() });
    let camera = app.spawn_camera(Transform::from_xyz(0.0, 0.0, 2000.0)).insert(lens).id();
    println!("{}, {width}x{height}, in ms\n", app.world().resource::<RenderAdapterInfo>().name);
    println!(
        "| Samples | Objects | Width | No lines | Ours adds | The flood adds | Ratio |\n|---|---|---|---|---|---|---|"
    );

    let (size, colour) = (UVec2::new(width, height).as_vec2(), Color::srgb(1.0, 0.0, 0.0));
    for msaa in [Msaa::Off, Msaa::Sample4] {
        app.world_mut().entity_mut(camera).insert(msaa);
        for (count, width) in [1, 16, 100].into_iter().flat_map(|count| [(count, 4.0), (count, 32.0)]) {
            let (world, flood) = (app.world_mut(), OutlineVolume { visible: true, width, colour });
            let grids = [
                spawn_grid(world, count, size, ()),
                spawn_grid(world, count, size, Outlined::new(width, colour)),
                spawn_grid(world, count, size, (OutlineMode::FloodFlat, flood)),
            ];
            let [bare, ours, flood] = stopwatch.medians(&mut app, grids, frames as usize);
            let (samples, ours, flood) = (msaa.samples(), ours - bare, flood - bare);
            println!(
                "| {samples} | {count} | {width} | {bare:.2} | {ours:.2} | {flood:.2} | {:.1} |",
                flood / ours
            );
            grids.into_iter().for_each(|grid| _ = app.world_mut().despawn(grid));
        }
    }
    Ok(())
}
