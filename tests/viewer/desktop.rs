//! An X server with a window manager, a way to look at its screen, and a way to wait.

use std::{
    fmt::Debug,
    fs::{self, File},
    io::{BufRead, BufReader},
    ops::Range,
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use image::{Rgb, RgbImage};
use tempfile::TempDir;

/// Only a failing test waits this long, so it can allow for a slow and busy machine.
const PATIENCE: Duration = Duration::from_secs(90);
/// The pause between looks is a share of the wait so far: what is quick is seen soon, and what is slow gets the CPU.
const POLL: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(100)];

/// Polls until `look` gives something that `is_right`.
#[track_caller]
pub fn wait_for<T: Debug>(what: &str, mut look: impl FnMut() -> T, is_right: impl Fn(&T) -> bool) -> T {
    let started = Instant::now();
    loop {
        let seen = look();
        if is_right(&seen) {
            return seen;
        }
        assert!(started.elapsed() < PATIENCE, "waited in vain for {what}; the last seen was {seen:?}");
        std::thread::sleep((started.elapsed() / 4).clamp(POLL[0], POLL[1]));
    }
}

/// A program that ends with its test.
pub struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    /// Its standard error so far.
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    #[track_caller]
    pub fn wait_for_log(&self, words: &str) {
        wait_for(words, || self.log(), |log| log.contains(words));
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> Option<i32> {
        wait_for("the exit", || self.is_running(), |running| !running);
        self.child.wait().unwrap().code()
    }

    #[track_caller]
    pub fn succeed(&mut self) {
        assert_eq!(self.exit_code(), Some(0));
        assert!(!self.log().contains("validation failed"));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // An X server that is killed outright leaves its socket behind.
        if self.is_running() {
            Command::new("sh").args(["-c", &format!("kill {}", self.child.id())]).status().unwrap();
        }
        self.child.wait().unwrap();
        if std::thread::panicking() {
            eprintln!("{}:\n{}", self.log.display(), self.log());
        }
    }
}

pub struct Desktop {
    /// The last started ends first.
    helpers: Vec<Process>,
    display: String,
    folder: TempDir,
}

impl Desktop {
    pub fn new(size: &str, server_flags: &[&str]) -> Self {
        let mut desktop =
            Self { helpers: Vec::new(), display: String::new(), folder: TempDir::new().unwrap() };
        let mut server = desktop.command("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir", "."]);
        server.args(["-screen", "0", &format!("{size}x24")]).args(server_flags).stdout(Stdio::piped());
        let mut server = desktop.start(&mut server);
        let number = BufReader::new(server.child.stdout.take().unwrap()).lines().next();
        desktop.display = format!(":{}", number.expect("Xvfb did not start").unwrap());
        desktop.helpers.push(server);
        let announce = format!("touch '{}'", desktop.path("managed").display());
        desktop.add_helper("openbox", &["--sm-disable", "--startup", &announce]);
        wait_for("the window manager", || desktop.path("managed").exists(), |ready| *ready);
        desktop.xdotool("mousemove 0 0");
        desktop
    }

    /// In the folder that every program runs in.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.folder)
            .env("DISPLAY", &self.display)
            .env("XDG_CONFIG_HOME", self.folder.path());
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    pub fn start(&self, command: &mut Command) -> Process {
        let log = self
            .path(PathBuf::from(command.get_program()).file_name().unwrap().to_str().unwrap())
            .with_extension("log");
        let child = command.stderr(File::create(&log).unwrap()).spawn();
        Process { child: child.unwrap_or_else(|error| panic!("{command:?}: {error}")), log }
    }

    pub fn add_helper(&mut self, program: &str, flags: &[&str]) {
        self.helpers.insert(0, self.start(self.command(program).args(flags).stdout(Stdio::null())));
    }

    /// What a tool prints. `words` is split at spaces.
    pub fn ask(&self, program: &str, words: &str) -> String {
        let output = self.command(program).args(words.split_whitespace()).output();
        String::from_utf8(output.unwrap_or_else(|error| panic!("{program}: {error}")).stdout).unwrap()
    }

    pub fn xdotool(&self, words: &str) {
        assert!(
            self.command("xdotool").args(words.split_whitespace()).status().unwrap().success(),
            "{words}"
        );
    }

    /// The id of a window whose title matches, once it is on the screen.
    #[track_caller]
    pub fn window(&self, title: &str) -> String {
        let search =
            || self.ask("xdotool", &format!("search --onlyvisible --name {title}")).trim().to_owned();
        wait_for(title, search, |id| !id.is_empty())
    }

    /// Left, top, width and height, without decorations.
    pub fn place(&self, window: &str) -> [u32; 4] {
        let info = self.ask("xwininfo", &format!("-id {window}"));
        ["Absolute upper-left X:", "Absolute upper-left Y:", "Width:", "Height:"].map(|label| {
            let value = info.lines().find_map(|line| line.trim().strip_prefix(label));
            value.expect("the window has gone").trim().parse::<i32>().unwrap().max(0) as u32
        })
    }

    /// What the screen shows in a rectangle. The server keeps its screen as an XWD file.
    pub fn look(&self, [left, top, width, height]: [u32; 4]) -> Shot {
        let dump = fs::read(self.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(dump[index * 4..][..4].try_into().unwrap());
        let (first_pixel, row_bytes) = (field(0) + field(19) * 12, field(12));
        Shot(RgbImage::from_fn(width, height, |x, y| {
            let at = (first_pixel + (top + y) * row_bytes + (left + x) * 4) as usize;
            // A window that is being minimised flies off the screen.
            Rgb([2, 1, 0].map(|channel| dump.get(at + channel).copied().unwrap_or(0)))
        }))
    }
}

/// A distance line's rim may fall a few levels short of its colour.
pub fn is_near(pixel: [u8; 3], color: [u8; 3]) -> bool {
    pixel.iter().zip(color).all(|(seen, wanted)| seen.abs_diff(wanted) <= 10)
}

pub struct Shot(pub RgbImage);

impl Shot {
    /// The stretches of one row that have `color`, each as its start and its end.
    pub fn runs(&self, y: u32, color: [u8; 3]) -> Vec<(u32, u32)> {
        let columns: Vec<_> = (0..self.0.width()).filter(|x| is_near(self.0[(*x, y)].0, color)).collect();
        columns.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1] + 1)).collect()
    }

    pub fn count(&self, xs: Range<u32>, ys: Range<u32>, counts: impl Fn([u8; 3]) -> bool) -> usize {
        let (xs, ys) = (xs.start..xs.end.min(self.0.width()), ys.start..ys.end.min(self.0.height()));
        ys.flat_map(|y| xs.clone().map(move |x| self.0[(x, y)].0)).filter(|&pixel| counts(pixel)).count()
    }
}
