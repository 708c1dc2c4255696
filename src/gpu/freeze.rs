//! Writes a kernel's specialisation constants into its SPIR-V. Workaround: derived constants.

use std::collections::HashMap;

const HEADER_WORDS: usize = 5;
const OP_CONSTANT: u32 = 4 << 16 | 43;
const OP_SPEC_CONSTANT: u32 = 4 << 16 | 50;
const OP_DECORATE: u32 = 4 << 16 | 71;
const SPEC_ID: u32 = 1;

/// `values` go by id, and are for constants of one word. Any others stay as they are.
pub(super) fn freeze(code: &[u32], values: &[u32]) -> Vec<u32> {
    let (header, mut rest) = code.split_at(HEADER_WORDS.min(code.len()));
    let (mut frozen, mut found) = (header.to_vec(), HashMap::new());
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at((first as usize >> 16).clamp(1, rest.len()));
        match *instruction {
            [OP_DECORATE, target, SPEC_ID, id] if (id as usize) < values.len() => {
                found.insert(target, values[id as usize]);
            }
            [OP_SPEC_CONSTANT, kind, name, _] if found.contains_key(&name) => {
                frozen.extend([OP_CONSTANT, kind, name, found[&name]]);
            }
            _ => frozen.extend(instruction),
        }
    }
    frozen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_constants_that_have_values_are_frozen() {
        let header = [0; HEADER_WORDS];
        let [given, other] = [(20, 1), (21, 2)].map(|(name, id)| [OP_DECORATE, name, SPEC_ID, id]);
        let [before, untouched] = [20, 21].map(|name| [OP_SPEC_CONSTANT, 9, name, 0]);
        let frozen = freeze(&[&header[..], &given, &other, &before, &untouched].concat(), &[4, 7]);
        assert_eq!(frozen, [&header[..], &other, &[OP_CONSTANT, 9, 20, 7], &untouched].concat());
    }
}
