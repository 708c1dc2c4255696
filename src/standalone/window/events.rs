//! winit's event loop, turned into one call a frame.

use std::time::{Duration, Instant};

use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    platform::pump_events::{EventLoopExtPumpEvents, PumpStatus},
    window::{Window, WindowAttributes, WindowId},
};

use super::{Error, Result, Screen, cannot_open};

/// Not every system sends an event when a window is restored.
const HIDDEN_POLL: Duration = Duration::from_millis(100);
/// The rest is left for the title bar and the desktop's panels.
const MOST_OF_MONITOR: f64 = 0.92;

pub(super) fn connect(x11: bool) -> Result<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    if x11 {
        #[cfg(all(unix, not(any(target_vendor = "apple", target_os = "android"))))]
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    // winit puts the path of its own source file before the cause.
    builder.build().map_err(|error| {
        cannot_open(error.to_string().split_once(": ").map_or(error.to_string(), |(_, cause)| cause.into()))
    })
}

struct Opener<'a> {
    attributes: &'a WindowAttributes,
    window: Option<Result<Window>>,
    events: Vec<WindowEvent>,
}

impl ApplicationHandler for Opener<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let mut attributes = self.attributes.clone();
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        if let Some((size, monitor)) = attributes.inner_size.zip(monitor.filter(|it| it.size().width > 0)) {
            let (wanted, room) =
                (size.to_physical::<f64>(monitor.scale_factor()), monitor.size().cast::<f64>());
            let fitted = PhysicalSize::new(
                wanted.width.min(room.width * MOST_OF_MONITOR),
                wanted.height.min(room.height * MOST_OF_MONITOR),
            );
            attributes = attributes.with_inner_size(fitted.to_logical::<f64>(monitor.scale_factor()));
        }
        self.window = Some(event_loop.create_window(attributes).map_err(cannot_open));
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.events.push(event);
    }
}

/// With the events that it has had already. On a busy machine, those include getting the focus.
pub(super) fn create_window(
    event_loop: &mut EventLoop<()>,
    attributes: &WindowAttributes,
) -> Result<(Window, Vec<WindowEvent>)> {
    let mut opener = Opener { attributes, window: None, events: Vec::new() };
    loop {
        if let PumpStatus::Exit(_) = event_loop.pump_app_events(Some(Duration::ZERO), &mut opener) {
            return Err(cannot_open("the display closed"));
        }
        if let Some(window) = opener.window {
            return Ok((window?, opener.events));
        }
    }
}

struct Runner<'a, F, E> {
    screen: &'a mut Screen,
    frame: F,
    result: Result<(), E>,
}

impl<F, E> Runner<'_, F, E> {
    fn is_over(&self) -> bool {
        self.screen.closed || self.result.is_err()
    }
}

impl<F: FnMut(&mut Screen) -> Result<(), E>, E: From<Error>> ApplicationHandler for Runner<'_, F, E> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    // Drawing inside the callback keeps frames coming while Windows or macOS hold the loop for a resize.
    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            _ if self.is_over() => {}
            WindowEvent::RedrawRequested => self.result = self.screen.run_frame(&mut self.frame),
            event => self.screen.receive(event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        event_loop.set_control_flow(if self.is_over() {
            ControlFlow::Poll
        } else if self.screen.is_hidden() {
            ControlFlow::WaitUntil(now + HIDDEN_POLL)
        } else if now < self.screen.due {
            ControlFlow::WaitUntil(self.screen.due)
        } else {
            self.screen.window().request_redraw();
            ControlFlow::Wait
        });
    }
}

pub(super) fn run<E: From<Error>>(
    event_loop: &mut EventLoop<()>,
    screen: &mut Screen,
    frame: impl FnMut(&mut Screen) -> Result<(), E>,
) -> Result<(), E> {
    screen.window().request_redraw();
    let mut runner = Runner { screen, frame, result: Ok(()) };
    while !runner.is_over() {
        if let PumpStatus::Exit(_) = event_loop.pump_app_events(None, &mut runner) {
            return Err(Error::Window("the connection to the display was lost".into()).into());
        }
    }
    runner.result
}
