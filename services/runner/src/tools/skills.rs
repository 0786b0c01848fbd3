//! A repository's skills, in the Agent Skills format. The prompt holds their names, descriptions and paths,
//! and the model reads a body with `read_file`. Nothing else in a skill's front matter has any effect.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
};

use naqsha_protocol::text::clip;
use serde::Deserialize;

use super::folder::Folder;
use crate::checkouts::Checkout;

/// If two skills share a name, the one that is found first counts.
const PLACES: [&str; 2] = [".agents/skills", ".claude/skills"];
const FILE: &str = "SKILL.md";
const MAX_DEPTH: usize = 6;
const MAX_FOLDERS: usize = 2000;
const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1024;

#[derive(Default)]
pub struct Skills {
    all: Vec<Skill>,
    /// A sentence on each skill that is left out, or whose name is wrong.
    pub problems: Vec<String>,
}

struct Skill {
    name: String,
    description: String,
    path: PathBuf,
}

#[derive(Deserialize)]
struct FrontMatter {
    name: Option<String>,
    description: Option<String>,
    /// Its author wants it used only when a person asks for it.
    #[serde(default, rename = "disable-model-invocation")]
    is_for_people: bool,
}

pub fn is_skill(path: &str) -> bool {
    let path = Path::new(path.trim_start_matches("./"));
    path.ends_with(FILE) && PLACES.iter().any(|place| path.starts_with(place))
}

impl Skills {
    pub fn of(checkout: &Checkout) -> Self {
        Folder::of(checkout).map(|folder| Self::in_folder(&folder)).unwrap_or_default()
    }

    fn in_folder(root: &Folder) -> Self {
        let (mut skills, mut seen) = (Self::default(), Vec::new());
        let mut folders = VecDeque::from(PLACES.map(|place| (PathBuf::from(place), 0)));
        while let Some((path, depth)) = folders.pop_front() {
            // A link may lead out of the checkout, or to a folder that has been read already.
            let real = root.resolve(&path.to_string_lossy()).map(|real| root.root.join(real));
            let Some(real) = real.ok().filter(|real| real.is_dir() && !seen.contains(real)) else {
                continue;
            };
            if seen.len() == MAX_FOLDERS {
                skills
                    .problems
                    .push(format!("Only {MAX_FOLDERS} folders were searched for skills."));
                break;
            } else if real.join(FILE).symlink_metadata().is_ok() {
                skills.add(root, path.join(FILE));
            } else if depth < MAX_DEPTH {
                let entries = real.read_dir().into_iter().flatten().flatten();
                let mut names = Vec::from_iter(entries.map(|entry| entry.file_name()));
                names.sort();
                folders.extend(names.into_iter().map(|name| (path.join(name), depth + 1)));
            }
            seen.push(real);
        }
        skills
    }

    fn add(&mut self, root: &Folder, path: PathBuf) {
        let folder = path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let (name, shown) = (folder.into_owned(), path.display().to_string());
        let front = match root.text(&shown).and_then(|text| front_matter(&text)) {
            Ok(front) => front,
            Err(why) => {
                let why = why.trim_end_matches('.');
                return self.problems.push(format!("The skill {shown} is left out: {why}."));
            }
        };
        if front.name.as_deref().map(str::trim) != Some(&name) || !is_valid_name(&name) {
            self.problems.push(format!(
                "The skill {shown} goes by its folder's name. Its `name` should be the same, with up to \
                 {LONGEST_NAME} lower-case letters, digits and single hyphens between them."
            ));
        }
        if self.all.iter().all(|other| other.name != name) {
            let words = front.description.unwrap_or_default();
            let words = Vec::from_iter(words.split_whitespace()).join(" ");
            let description = match front.is_for_people {
                true => "Use it only when a person names it.".to_owned(),
                false => words.chars().take(LONGEST_DESCRIPTION).collect(),
            };
            self.all.push(Skill { name, description, path });
        }
    }

    /// A section for the system prompt, of about `room` bytes at most. Descriptions are cut to fit.
    pub fn section(&self, repo: &str, room: usize) -> Option<String> {
        let list = |longest: usize| {
            String::from_iter(self.all.iter().map(|Skill { name, description, path }| {
                let kept = &description[..description.floor_char_boundary(longest)];
                let more = if kept.len() < description.len() { "…" } else { "" };
                format!("\n- {name} ({}): {kept}{more}", path.display())
            }))
        };
        let fitting =
            [usize::MAX, 512, 256, 128].map(list).into_iter().find(|text| text.len() <= room);
        (!self.all.is_empty()).then(|| {
            format!(
                "# The skills of `{repo}`\n\nEach is the team's own way to do one kind of task. When your task \
                 fits a description, first read that skill's file with `read_file`, once, and follow it. Its paths \
                 start at its own folder. A skill gives you no tool or permission that you do not have.\n{}",
                fitting.unwrap_or_else(|| clip(&list(64), room))
            )
        })
    }
}

fn front_matter(text: &str) -> Result<FrontMatter, String> {
    let is_fence = |line: &&str| line.trim_end() == "---";
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = text.trim_start().lines();
    let rest = lines.next().filter(is_fence).map(|_| Vec::from_iter(lines)).unwrap_or_default();
    let end = rest.iter().position(is_fence);
    let end = end.ok_or("it does not start with front matter between two lines of `---`")?;
    // The blank line stands for the fence, so that an error has its line's number in the file.
    let yaml = format!("\n{}\n", rest[..end].join("\n"));
    let front: FrontMatter = serde_saphyr::from_str(&yaml).map_err(|error| {
        let why = error.without_snippet().to_string();
        format!(
            "its front matter is not valid YAML: {}",
            clip(why.lines().next().unwrap_or_default(), 300)
        )
    })?;
    match front.description.as_deref().map(str::trim) {
        None | Some("") => Err("it has no `description`".to_owned()),
        Some(_) => Ok(front),
    }
}

fn is_valid_name(name: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase())
    };
    name.chars().count() <= LONGEST_NAME && name.split('-').all(is_word)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn found(files: &[(&str, &[u8])], links: &[(&str, &str)]) -> (Vec<String>, Vec<String>) {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::open(place.path().to_owned()).unwrap();
        files.iter().for_each(|(path, text)| folder.write(path, text).unwrap());
        for (link, target) in links {
            std::os::unix::fs::symlink(target, place.path().join(link)).unwrap();
        }
        let Skills { all, problems } = Skills::in_folder(&folder);
        (
            all.iter().map(|skill| format!("{}: {}", skill.name, skill.description)).collect(),
            problems,
        )
    }

    #[test]
    fn a_skill_reads_the_same_however_it_was_saved() {
        let clean = "---\nname: café\ndescription: >\n  Makes\n  coffee.\n---\nBody\n";
        let utf16 =
            Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes));
        let texts = [
            format!("\u{feff}{clean}"),
            clean.replace('\n', "\r\n"),
            format!("\n{}", clean.replace("-\n", "- \n")),
        ];
        for text in texts.iter().map(|text| text.as_bytes()).chain([&utf16[..]]) {
            let (skills, problems) = found(&[(".agents/skills/café/SKILL.md", text)], &[]);
            assert_eq!((skills, problems), (vec!["café: Makes coffee.".to_owned()], vec![]));
        }
    }

    #[test]
    fn a_broken_skill_is_named_and_the_rest_are_found_once() {
        let (skills, problems) = found(
            &[
                (
                    ".agents/skills/group/good/SKILL.md",
                    b"---\nname: good\ndescription: Fine\n---\n",
                ),
                (".agents/skills/Odd/SKILL.md", b"---\nname: other\ndescription: Also\n---\n"),
                (".agents/skills/bare/SKILL.md", b"---\nname: bare\n---\n"),
                (".agents/skills/yaml/SKILL.md", b"---\nname: [yaml\ndescription: x\n---\n"),
                (".claude/settings.json", b"{}"),
            ],
            &[
                (".claude/skills", "../.agents/skills"),
                (".agents/skills/out", "/"),
                (".agents/skills/loop", "."),
            ],
        );
        assert_eq!(skills, ["Odd: Also", "good: Fine"]);
        let expected = [
            "Odd/SKILL.md goes by",
            "bare/SKILL.md is left out: it has no `desc",
            "yaml/SKILL.md is left out: its front",
        ];
        assert_eq!(problems.len(), 3, "{problems:?}");
        assert!(
            problems.iter().zip(expected).all(|(problem, part)| problem.contains(part)),
            "{problems:?}"
        );
    }

    /// Lines that look like YAML, with its anchors, tags, blocks and brackets.
    fn almost_yaml() -> impl Strategy<Value = String> {
        let line = "( {0,3}|\t|- |\\? )(name|description|disable-model-invocation|<<|x)?(: |:)?\
                    (&a |\\*a|!!binary |!x |[|>][-+2]?|true|~|[\\[\\]{}\"',#%\\\\]|---|\\.\\.\\.|[a-zé\0\u{85} ]{1,5}){0,4}";
        prop::collection::vec(line, 0..6).prop_map(|lines| lines.join("\n"))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_front_matter_gives_a_description_or_one_short_reason(yaml in almost_yaml()) {
            match front_matter(&format!("---\n{yaml}\n---\nBody")) {
                Ok(front) => prop_assert!(front.description.is_some_and(|text| !text.trim().is_empty())),
                Err(why) => prop_assert!(why.len() < 400, "{why}"),
            }
        }

        #[test]
        fn a_description_is_read_whatever_the_line_endings_and_the_body(
            description in "[!-~é][ -~é]{0,30}",
            ending in prop::sample::select(vec!["\n", "\r\n", "\r"]),
            body in almost_yaml(),
        ) {
            let quoted = description.replace('\'', "''");
            let text = format!("---\nname: a\ndescription: '{quoted}'\n---\n{body}\n---\n");
            let front = front_matter(&text.replace('\n', ending)).map(|front| front.description);
            prop_assert_eq!(front, Ok(Some(description)));
        }

        #[test]
        fn the_list_of_skills_keeps_to_its_room(
            lengths in prop::collection::vec(0..=LONGEST_DESCRIPTION, 1..30),
            room in 100..8000_usize,
        ) {
            let skill = |length| Skill { name: "a".into(), description: "é".repeat(length), path: FILE.into() };
            let skills = Skills { all: lengths.into_iter().map(skill).collect(), problems: Vec::new() };
            prop_assert!(skills.section("app", room).unwrap().len() <= room + 400);
        }
    }
}
