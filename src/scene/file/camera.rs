//! `[camera]` and `[[light]]`.

use glam::{DVec3, Vec3A, Vec4};

use super::{Reader, keyframes::Keyed, table::Table, value::Value};
use crate::{
    limits::LIGHTS,
    scene::{
        anchor::Place,
        content::{Camera, Figure, Space},
        error::{Result, listing},
        lights::{Lamp, LampKind},
        model::CameraId,
        track::Track,
    },
};

#[rustfmt::skip]
const CAMERA_KEYS: &[&str] = &[
    "projection", "position", "target", "up", "fov", "height", "near", "far", "orbit", "from", "name",
    "keyframes", "loop", "ease",
];
const CAMERA_KEYED: &[&str] = &["position", "target", "fov", "height"];
const LIGHT_KEYS: &[&str] =
    &["type", "color", "intensity", "direction", "position", "range", "keyframes", "loop", "ease"];
const LIGHT_KEYED: &[&str] = &["color", "intensity", "direction", "position", "range"];

impl Reader {
    fn borrowed_camera(&self, table: &Table, figures: &[Figure]) -> Result<Option<(usize, usize, CameraId)>> {
        let Some(from) = table.get("from") else {
            return table.refuse(&["name"], "it needs `from`").map(|()| None);
        };
        let own = ["projection", "position", "target", "fov", "height", "keyframes"];
        table.refuse(&own, "with `from`, the model's camera decides this")?;
        let wanted = from.text()?;
        let mut with_models = figures
            .iter()
            .enumerate()
            .filter_map(|(index, figure)| Some((index, figure.model?, figure.name.as_deref()?)));
        let Some((character, model, _)) = with_models.clone().find(|&(.., name)| name == wanted) else {
            let names = listing(with_models.by_ref().map(|(.., name)| name));
            return Err(from.error(format!("no character with a model has that name; there are {names}")));
        };
        let name = table.or("name", "0".into(), Value::name)?;
        let camera = table.get("name").unwrap_or(from).blame(self.library.models[model].camera(&name))?;
        Ok(Some((character, model, camera)))
    }

    pub(super) fn camera(&mut self, value: Value, figures: &[Figure]) -> Result<Camera> {
        let table = Table::new(value, CAMERA_KEYS)?;
        let keyed = Keyed::read(&table, CAMERA_KEYED, &mut self.library.budgets.keyframes)?;
        let projections = [("perspective", false), ("orthographic", true)];
        let is_orthographic = table.optional("projection", |value| value.choice(&projections))?;
        if is_orthographic == Some(false) {
            table.refuse(&["height"], "it is for an orthographic camera")?;
        }
        let near = table
            .optional("near", if is_orthographic == Some(true) { Value::number } else { Value::positive })?;
        let far = table.optional("far", |far| match (far.positive()?, near) {
            (distance, Some(near)) if distance <= near => {
                Err(far.expected(format!("more than near, {near}")))
            }
            (distance, _) => Ok(distance),
        })?;
        let (position, target) = (keyed.place("position")?, keyed.place("target")?);
        let still =
            |place: &Place| (!place.track.moves()).then(|| place.anchor + place.track.rest.as_dvec3());
        if let Some(position) = position.as_ref().and_then(still)
            && target.as_ref().map_or(Some(DVec3::ZERO), still) == Some(position)
        {
            table.refuse(&["position"], "the camera stands on its target")?;
        }
        Ok(Camera {
            is_orthographic,
            timeline: keyed.timeline,
            position,
            target,
            up: table.or("up", Vec3A::Y, Value::direction)?,
            fov: keyed.track("fov", 35.0, |fov| fov.within(0.1..=170.0))?,
            height: keyed.optional("height", Value::positive)?,
            near,
            far,
            orbit: table.or("orbit", 0.0, Value::number)?,
            borrowed: self.borrowed_camera(&table, figures)?,
        })
    }

    pub(super) fn lamps(&mut self, list: Value) -> Result<Vec<Lamp>> {
        if let Some(extra) = Table::rows(list)?.nth(LIGHTS) {
            return Err(extra.error(format!("the limit is {LIGHTS} lights")));
        }
        Table::rows(list)?.map(|row| self.lamp(&Table::new(row, LIGHT_KEYS)?)).collect()
    }

    fn lamp(&mut self, table: &Table) -> Result<Lamp> {
        let keyed = Keyed::read(table, LIGHT_KEYED, &mut self.library.budgets.keyframes)?;
        let kinds = [
            ("ambient", LampKind::Ambient),
            ("directional", LampKind::Directional),
            ("point", LampKind::Point),
        ];
        let kind = table.required("type")?.choice(&kinds)?;
        if kind != LampKind::Directional {
            table.refuse(&["direction"], "it is for a directional light")?;
        }
        if kind != LampKind::Point {
            table.refuse(&["position", "range"], "it is for a point light")?;
        } else if keyed.first_keyed("range").is_none() {
            table.required("range")?;
        }
        Ok(Lamp {
            kind,
            timeline: keyed.timeline,
            color: keyed.track("color", Vec4::ONE, Value::linear_color)?,
            intensity: keyed.track("intensity", 1.0, |intensity| intensity.within(0.0..=1000.0))?,
            direction: keyed.track(
                "direction",
                Vec3A::Z * self.space.axes_of(Space::Screen),
                Value::direction,
            )?,
            position: keyed
                .place("position")?
                .unwrap_or(Place { anchor: DVec3::ZERO, track: Track::fixed(Vec3A::ZERO) }),
            range: keyed.track("range", 1.0, Value::positive)?,
        })
    }
}
