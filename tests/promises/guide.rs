//! The embedding guide quotes the hosts' real code.

use std::fs;

use anyhow::{Context, Result};

use crate::run::in_repository;

fn code_lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

/// A fence reads "```LANGUAGE PATH". Shell commands alone have no file behind them.
#[test]
fn every_snippet_is_in_the_file_that_it_names() -> Result<()> {
    let guide = fs::read_to_string(in_repository("docs/embedding.md"))?;
    let blocks = guide.split("```").skip(1).step_by(2);
    let snippets: Vec<_> = blocks.filter(|block| !block.starts_with("sh")).collect();
    assert!(!snippets.is_empty());
    for snippet in snippets {
        let (fence, code) = snippet.split_once('\n').context("an empty snippet")?;
        let (_, path) =
            fence.trim().split_once(' ').with_context(|| format!("no file is named for:\n{code}"))?;
        let (source, quoted) = (fs::read_to_string(in_repository(path))?, code_lines(code));
        assert!(
            code_lines(&source).windows(quoted.len()).any(|lines| lines == quoted),
            "{path} lacks:\n{code}"
        );
    }
    Ok(())
}
