//! Keeps the share of a cut-out that passes its alpha test the same at every mip level. Averaging takes thin leaves
//! below the cutoff, so each level's alpha is scaled until as much passes as at full size.

use glam::{DVec2, UVec2, Vec2};

use super::mipmap::{Level, decode, encode};

const SAMPLES: u32 = 1 << 13;
/// A level within this share of the coverage is left as it is, and with it every broad shape's edge.
const CLOSE_ENOUGH: f32 = 0.05;
/// A fine, even pattern averages to one alpha, of which all or none would pass. This much noise sets its texels apart.
const NOISE: f32 = 0.2;
/// Steps of the R2 sequence, which fall in time with no pattern.
const STEPS: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

/// As a sampler filters it, at points spread evenly over the level.
fn sample_alphas(level: &Level) -> Vec<f32> {
    let size = UVec2::from(level.size);
    let alpha = |texel: UVec2| {
        let texel = texel.min(size - 1);
        f32::from(level.texels[(texel.y * size.x + texel.x) as usize][3]) / 255.0
    };
    let filtered = |index| {
        let point = ((STEPS * f64::from(index)).fract().as_vec2() * size.as_vec2() - 0.5).max(Vec2::ZERO);
        let (corner, share) = (point.as_uvec2(), point.fract());
        let row = |start| alpha(start) * (1.0 - share.x) + alpha(start + UVec2::X) * share.x;
        row(corner) * (1.0 - share.y) + row(corner + UVec2::Y) * share.y
    };
    (0..SAMPLES).map(filtered).collect()
}

/// Colour is premultiplied, so it changes with alpha.
fn change_alphas(level: &mut Level, most: f32, rule: impl Fn(f32, UVec2) -> f32) {
    for (texel, index) in level.texels.iter_mut().zip(0..).filter(|(texel, _)| texel[3] > 0) {
        let (color, place) = (decode(*texel), UVec2::new(index % level.size[0], index / level.size[0]));
        *texel = encode(color * (rule(color.w, place).min(most) / color.w));
    }
}

pub(super) fn preserve(chain: &mut [Level], cutoff: f32) {
    let [first, smaller @ ..] = chain else { return };
    let passing = |level: &Level| sample_alphas(level).iter().filter(|&&alpha| alpha >= cutoff).count();
    let wanted = passing(first);
    if wanted == 0 || wanted == SAMPLES as usize {
        return;
    }
    let most = first.texels.iter().map(|texel| texel[3]).max().map_or(1.0, |most| f32::from(most) / 255.0);
    for level in smaller {
        if passing(level).abs_diff(wanted) as f32 <= wanted as f32 * CLOSE_ENOUGH {
            continue;
        }
        change_alphas(level, most, |alpha, place| {
            // In waves of a few texels, which filtering leaves alone.
            let noise = 4.0 * ((STEPS.dot(place.as_dvec2()) / 4.0).fract() as f32 - 0.5).abs() - 1.0;
            alpha + NOISE * noise * alpha.min(1.0 - alpha)
        });
        let mut alphas = sample_alphas(level);
        let (_, &mut faintest, _) = alphas.select_nth_unstable_by(wanted - 1, |a, b| b.total_cmp(a));
        // A little more, so that a last lone texel passes once it is rounded.
        let factor = (cutoff + 0.6 / 255.0) / faintest.max(1.0 / 255.0);
        change_alphas(level, most, |alpha, _| alpha * factor);
    }
}
