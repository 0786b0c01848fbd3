//! An agent's questions, and what counts as an answer to them.

use std::collections::BTreeSet;

use crate::{
    macros::requests,
    problem::Problem,
    text::{Note, Text},
};

const MAX_OPTIONS: usize = 20;

pub type Choice = Text<1024>;

requests! {
    #[derive(PartialEq)]
    pub struct Question {
        pub question: Note,
        /// Answers to choose from. Leave it out for an answer in free text.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub options: Option<Vec<Choice>>,
        /// Whether free text is accepted beside the options. False if it is left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub allow_free_text: Option<bool>,
        /// Whether several options may be chosen. False if it is left out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub multi_select: Option<bool>,
    }

    #[derive(PartialEq, Default)]
    pub struct Answer {
        /// The options that were chosen, word for word.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub selected: Option<Selected>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub text: Option<Note>,
    }

    #[derive(PartialEq)]
    #[serde(untagged, expecting = "expected an option, or an array of options")]
    pub enum Selected {
        Several(Vec<String>),
        One(String),
    }
}

impl Question {
    pub fn options(&self) -> &[Choice] {
        self.options.as_deref().unwrap_or_default()
    }

    pub fn takes_text(&self) -> bool {
        self.options().is_empty() || self.allow_free_text == Some(true)
    }

    pub fn takes_several(&self) -> bool {
        self.multi_select == Some(true)
    }

    /// Returns the reason why the question is not valid, if there is one.
    pub fn fault(&self) -> Option<String> {
        let distinct = BTreeSet::from_iter(self.options().iter().map(|option| &**option));
        if self.options().len() > MAX_OPTIONS {
            Some(format!("a question may have at most {MAX_OPTIONS} options"))
        } else {
            (distinct.len() < self.options().len()).then(|| "an option is there twice".to_owned())
        }
    }

    /// Returns the reason why `answer` is not a valid answer to this question, if there is one.
    pub fn refusal_of(&self, answer: &Answer) -> Option<String> {
        let chosen = answer.chosen();
        let offered = self.options();
        let listed =
            || Vec::from_iter(offered.iter().map(|option| format!("`{option}`"))).join(", ");
        let is_offered = |choice: &&String| offered.iter().any(|option| **option == ***choice);
        if let Some(other) = chosen.iter().find(|choice| !is_offered(choice)) {
            Some(format!("`{other}` was not offered; the options are [{}]", listed()))
        } else if chosen.is_empty() && answer.text.is_none() {
            Some("is blank; give `selected` or `text`".to_owned())
        } else if answer.text.is_some() && !self.takes_text() {
            Some(format!("this question takes no free text; select from [{}]", listed()))
        } else if chosen.len() > 1 && !self.takes_several() {
            Some("this question takes one option, not several".to_owned())
        } else {
            let is_repeated = BTreeSet::from_iter(chosen).len() < chosen.len();
            is_repeated.then(|| "an option is selected twice".to_owned())
        }
    }
}

impl Answer {
    pub fn chosen(&self) -> &[String] {
        match &self.selected {
            Some(Selected::Several(options)) => options,
            Some(Selected::One(option)) => std::slice::from_ref(option),
            None => &[],
        }
    }
}

pub fn check_answers(questions: &[Question], answers: &[Answer]) -> Result<(), Problem> {
    if answers.len() != questions.len() {
        let why = format!("must hold one answer for each question, which is {}", questions.len());
        return Err(Problem::invalid("answers", why));
    }
    questions.iter().zip(answers).enumerate().try_for_each(|(n, (question, answer))| {
        let refusal = question.refusal_of(answer);
        refusal.map_or(Ok(()), |why| Err(Problem::invalid(&format!("answers[{n}]"), why)))
    })
}
