//! `KHR_animation_pointer`: a pointer to a node's pose or visibility becomes a plain channel.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{document::items, warnings::Warnings};

const VISIBLE: &str = "extensions/KHR_node_visibility/visible";

/// The channels, by animation and then by number, that pass for morph weights but switch their node on and off.
pub(super) type Switches = HashSet<[usize; 2]>;

fn node_property(pointer: &str) -> Option<(u32, &str)> {
    let (node, property) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
    let is_known = ["translation", "rotation", "scale", "weights", VISIBLE].contains(&property);
    node.parse().ok().filter(|_| is_known).map(|node| (node, property))
}

/// Leaves only channels that have a node.
pub(super) fn resolve(json: &mut Value, warnings: &mut Warnings) -> Switches {
    let mut switches = Switches::new();
    for (index, animation) in items(json, "animations").enumerate() {
        let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) else { continue };
        let mut kept = 0;
        channels.retain_mut(|channel| {
            if let Some(pointer) =
                channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"].as_str()
            {
                let Some((node, property)) = node_property(pointer) else {
                    warnings.add(
                        format_args!("animations[{index}]: {:?}", format!("{pointer:.100}")),
                        ": KHR_animation_pointer is followed only to a node's pose and visibility",
                    );
                    return false;
                };
                if property == VISIBLE {
                    switches.insert([index, kept]);
                }
                channel["target"] = json!({ "node": node, "path": property.replace(VISIBLE, "weights") });
            }
            let has_node = !channel["target"]["node"].is_null();
            kept += usize::from(has_node);
            has_node
        });
    }
    switches
}
