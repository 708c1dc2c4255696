//! Pastes a program's includes into one text, in which the compiler still sees each file's own lines.

use std::collections::BTreeMap;

use super::{files, source::Replacement};
use crate::{Error, Result};

pub(super) struct Expander<'a> {
    replaced: &'a BTreeMap<&'static str, Replacement>,
    defines: &'a str,
    /// The files being pasted, outermost first.
    open: Vec<&'static str>,
    changed: bool,
    output: String,
}

/// A preprocessor line's word, and what follows it.
fn directive(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start();
    Some(rest.split_at(rest.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(rest.len())))
}

impl<'a> Expander<'a> {
    /// The text of the program whose main file is `file`, or `None` if it has no replaced file.
    pub fn changed_text(
        replaced: &'a BTreeMap<&'static str, Replacement>,
        file: &str,
        defines: &'a str,
    ) -> Result<Option<String>> {
        let mut expander =
            Self { replaced, defines, open: Vec::new(), changed: false, output: String::new() };
        expander.paste(files::find(file).expect("a test holds the list of files against the folder"))?;
        Ok(expander.changed.then_some(expander.output))
    }

    fn add(&mut self, line: &str) {
        self.output.extend([line, "\n"]);
    }

    fn paste(&mut self, (name, shipped): (&'static str, &'static str)) -> Result<()> {
        // A cycle ends where the include guards would have ended it.
        if self.open.contains(&name) {
            return Ok(());
        }
        let replacement = self.replaced.get(name);
        self.changed |= replacement.is_some();
        let (label, text) = replacement.map_or((name, shipped), |file| (&file.label, &file.text));
        let quotable =
            label.replace('\\', "/").replace(|letter: char| letter == '"' || letter.is_control(), "?");
        let mark = |number: usize| format!("#line {number} \"{quotable}\"");
        if !self.open.is_empty() {
            self.add(&mark(1));
        }
        self.open.push(name);
        for (line, number) in text.lines().zip(1..) {
            let failure = |cause: &str| Error::Shader(format!("{label}:{number}: error: {cause}"));
            match directive(line) {
                _ if line.contains('\0') => return Err(failure("this is not UTF-8 text")),
                Some(("include", rest)) => {
                    let wanted = rest.split(['"', '<', '>']).nth(1).unwrap_or(rest.trim());
                    let file = files::find(&format!("include/{wanted}"));
                    self.paste(file.ok_or_else(|| failure(&format!("{wanted:?} is none of our includes")))?)?;
                }
                Some(("version", _)) if self.open.len() == 1 => {
                    self.add(line);
                    self.add("#extension GL_GOOGLE_cpp_style_line_directive : require");
                    for define in self.defines.split_whitespace() {
                        self.add(&format!("#define {}", define.replacen('=', " ", 1)));
                    }
                }
                // The compiler has not seen the marks in a branch that it skipped.
                Some(("else" | "elif" | "endif", _)) if !line.contains("/*") && !line.ends_with('\\') => {
                    self.add(line)
                }
                _ => {
                    self.add(line);
                    continue;
                }
            }
            self.add(&mark(number + 1));
        }
        self.open.pop();
        Ok(())
    }
}
