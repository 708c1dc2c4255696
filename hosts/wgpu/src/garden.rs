//! What the application shows: a bee and a ladybird among hills, all made of balls.

/// The ids that the shader writes. 0 is scenery.
const BEE: u32 = 1;
const LADYBIRD: u32 = 2;

/// A vertex buffer of the shader's `Ball`s.
#[derive(Default)]
pub struct Garden {
    pub bytes: Vec<u8>,
    pub count: u32,
}

impl Garden {
    pub fn new() -> Self {
        let mut garden = Self::default();
        garden.scenery();
        garden.bee(210.0, 255.0, 500.0);
        garden.ladybird(400.0, 300.0, 700.0);
        garden
    }

    fn ball(&mut self, id: u32, [x, y, z]: [f32; 3], [across, down]: [f32; 2], rgb: u32) {
        self.bytes.extend([x, y, z, across, down].into_iter().flat_map(f32::to_ne_bytes));
        self.bytes.extend([rgb, id].into_iter().flat_map(u32::to_ne_bytes));
        self.count += 1;
    }

    fn scenery(&mut self) {
        self.ball(0, [545.0, 62.0, 1900.0], [36.0; 2], 0xffe070);
        for [x, y] in [[110.0, 66.0], [345.0, 52.0]] {
            for (right, up, radius) in
                [(-38.0, 0.0, 20.0), (-10.0, 10.0, 29.0), (20.0, 3.0, 23.0), (44.0, -3.0, 16.0)]
            {
                self.ball(0, [x + right, y - up, 1900.0], [radius; 2], 0xffffff);
            }
        }
        self.ball(0, [150.0, 420.0, 1600.0], [380.0, 300.0], 0xb4e39b);
        self.ball(0, [520.0, 440.0, 1250.0], [340.0, 290.0], 0x9bd68a);
        for (x, y, radius) in
            [(478.0, 362.0, 52.0), (545.0, 345.0, 60.0), (605.0, 378.0, 50.0), (30.0, 392.0, 48.0)]
        {
            self.ball(0, [x, y, 300.0], [radius; 2], 0x58ad68);
            for [right, down] in [[-0.4, -0.4], [0.35, -0.55], [0.1, 0.1]] {
                self.ball(0, [x + right * radius, y + down * radius, 230.0], [6.0; 2], 0xffc2d4);
            }
        }
    }

    fn face(&mut self, id: u32, [x, y, z]: [f32; 3]) {
        for side in [-13.0, 13.0] {
            self.ball(id, [x + side, y - 3.0, z - 50.0], [9.0, 10.0], 0xffffff);
            self.ball(id, [x + side, y - 1.0, z - 62.0], [4.5, 5.5], 0x2b2233);
            for step in 0..8 {
                let (along, radius) = (step as f32, if step == 7 { 6.0 } else { 2.5 });
                self.ball(
                    id,
                    [x + side * (1.0 + along / 9.0), y - 32.0 - 3.0 * along, z],
                    [radius; 2],
                    0x57465f,
                );
            }
        }
    }

    fn bee(&mut self, x: f32, y: f32, z: f32) {
        self.ball(BEE, [x - 38.0, y - 58.0, z + 20.0], [20.0, 32.0], 0xe6f6ff);
        self.ball(BEE, [x - 6.0, y - 62.0, z + 10.0], [23.0, 38.0], 0xf6fcff);
        for (stripe, height) in [24.0, 37.0, 44.0, 46.0, 43.0].into_iter().enumerate() {
            let centre = [x - 66.0 + 20.0 * stripe as f32, y, z - 9.0 * stripe as f32];
            self.ball(BEE, centre, [28.0, height], [0xffd23c, 0x6b4f45][stripe % 2]);
        }
        self.ball(BEE, [x + 58.0, y - 6.0, z - 50.0], [38.0; 2], 0xffd23c);
        self.face(BEE, [x + 62.0, y - 6.0, z - 50.0]);
    }

    fn ladybird(&mut self, x: f32, y: f32, z: f32) {
        self.ball(LADYBIRD, [x + 10.0, y, z], [72.0, 58.0], 0xf0524a);
        for (right, down, radius) in
            [(0.0, -30.0, 11.0), (42.0, -18.0, 12.0), (14.0, 10.0, 14.0), (-12.0, 36.0, 8.0)]
        {
            self.ball(LADYBIRD, [x + right, y + down, z - 60.0], [radius; 2], 0x57465f);
        }
        self.ball(LADYBIRD, [x - 62.0, y + 14.0, z - 40.0], [36.0; 2], 0x6d5a78);
        self.face(LADYBIRD, [x - 66.0, y + 14.0, z - 40.0]);
    }
}
