//! Taking what a setup has done out of the files that a step delivers.

use std::path::Path;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::{Error, File, FileChange, WorkTree, overlay::Overlay, work_tree::Conversions};

impl WorkTree {
    /// Takes all that the baseline has beyond the last commit for a setup's.
    pub fn note_overlay(&mut self) -> Result<(), Error> {
        let changes = self.mirror.changes(&self.tree, &self.baseline.tree)?;
        if changes.iter().any(|change| change.path.ends_with(".gitattributes")) {
            self.conversions = Conversions::Any;
        }
        self.overlay = Overlay::of(changes);
        self.overlay.rewritten(&self.folder);
        Ok(())
    }

    /// What is delivered of a file that is now `found` at `path`.
    pub(super) fn without_setup(
        &self,
        path: &Path,
        found: Option<File>,
    ) -> Result<Option<File>, Error> {
        let Some(FileChange { old: committed, new: made, .. }) = self.overlay.change_of(path)
        else {
            return Ok(found);
        };
        Ok(match (*committed, *made, found) {
            (committed, made, found) if made == found => committed,
            (None, _, _) => None,
            (Some(committed), Some(made), Some(found))
                if [committed, made, found].iter().all(|file| file.is_regular()) =>
            {
                let [before, after, edited] =
                    [committed, made, found].map(|file| self.mirror.content_of(file));
                let content = without_lines_of(&before?, &after?, &edited?);
                let like = if found.mode == made.mode { committed } else { found };
                Some(self.mirror.write_file(like, &content)?)
            }
            (Some(_), _, found) => found,
        })
    }
}

/// Undoes in `edited` the change from `before` to `after`. Lines that were only added go one by one. Lines
/// that replaced others stay if any of them has been edited, since the old ones would no longer fit.
fn without_lines_of(before: &[u8], after: &[u8], edited: &[u8]) -> Vec<u8> {
    if [before, after, edited].iter().any(|text| text.contains(&0)) {
        return edited.to_vec();
    }
    let diff =
        |old: &[u8], new: &[u8]| Diff::compute(Algorithm::Histogram, &InternedInput::new(old, new));
    let (made, edits) = (diff(before, after), diff(after, edited));
    let lines = |text| Vec::from_iter(<[u8]>::split_inclusive(text, |byte| *byte == b'\n'));
    let old_lines = lines(before);
    let mut result = Vec::from_iter(lines(edited).into_iter().map(<[u8]>::to_vec));
    // Where each line of `after` stands in `edited`, if it is still there.
    let mut unchanged = (0..result.len()).filter(|line| !edits.is_added(*line as u32));
    let count = lines(after).len() as u32;
    let places = Vec::from_iter(
        (0..count).map(|line| if edits.is_removed(line) { None } else { unchanged.next() }),
    );
    let end = result.len();
    result.push(Vec::new());
    for hunk in made.hunks() {
        let setup_lines = &places[hunk.after.start as usize..hunk.after.end as usize];
        let replaced = old_lines[hunk.before.start as usize..hunk.before.end as usize].concat();
        // For lines that were only removed: the line that follows them.
        let place = places.get(hunk.after.start as usize).copied().unwrap_or(Some(end));
        let follows = hunk
            .after
            .start
            .checked_sub(1)
            .map_or(Some(0), |line| Some(places[line as usize]? + 1));
        let is_refilled = hunk.is_pure_removal() && follows.is_some() && follows != place;
        if hunk.is_pure_insertion() || (setup_lines.iter().all(Option::is_some) && !is_refilled) {
            setup_lines.iter().flatten().for_each(|line| result[*line].clear());
            if let Some(place) = place {
                result[place].splice(..0, replaced);
            }
        }
    }
    result.concat()
}

#[cfg(test)]
mod tests {
    /// Each letter is a line.
    #[track_caller]
    fn check(before: &str, after: &str, edited: &str, expected: &str) {
        let text =
            |letters: &str| String::from_iter(letters.chars().flat_map(|letter| [letter, '\n']));
        let result = super::without_lines_of(
            text(before).as_bytes(),
            text(after).as_bytes(),
            text(edited).as_bytes(),
        );
        assert_eq!(String::from_utf8(result).unwrap(), text(expected));
    }

    #[test]
    fn a_setups_lines_go_even_beside_an_edit() {
        check("a", "aT", "bT", "b");
        check("a", "aT", "aTb", "ab");
        check("a", "aTU", "aTV", "aV");
        check("abc", "aXc", "dXe", "dbe");
        check("abc", "ac", "acd", "abcd");
    }

    #[test]
    fn an_edit_of_a_setups_line_stands() {
        check("abc", "aXc", "aYc", "aYc");
        check("abc", "aXc", "abc", "abc");
        check("abc", "ac", "abc", "abc");
    }
}
