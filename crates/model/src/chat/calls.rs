//! Joining the fragments of tool calls, however a server labels them.

use naqsha_protocol::transcript::Call;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::{Error, stream::Fields};

#[derive(Default)]
pub struct Calls {
    pub all: Vec<Partial>,
    /// The call that the last fragment went to.
    latest: Option<usize>,
}

pub struct Partial {
    index: Option<u64>,
    /// Its id is empty if the server gave none.
    pub call: Call,
    /// The fields that the protocol does not have.
    pub extras: Map<String, Value>,
}

impl Calls {
    pub fn join(&mut self, mut fragment: Fields) -> Result<(), Error> {
        let (index, id) = (fragment.take::<Option<u64>>("index")?, fragment.take_text("id"));
        let mut function: Fields = fragment.take("function")?;
        let [name, arguments] = ["name", "arguments"].map(|field| function.take_text(field));
        let piece = Call { id, name, arguments };
        let position = self.continued_by(index, &piece).unwrap_or_else(|| {
            let call = Call { id: piece.id, name: String::new(), arguments: String::new() };
            self.all.push(Partial { index, call, extras: Map::new() });
            self.all.len() - 1
        });
        let Partial { call, extras, .. } = &mut self.all[position];
        if call.name != piece.name {
            call.name += &piece.name;
        }
        call.arguments += &piece.arguments;
        let others = fragment.into_map().into_iter();
        extras.extend(others.filter(|(name, value)| name != "type" && !value.is_null()));
        self.latest = Some(position);
        Ok(())
    }

    /// Some servers give every call the same index, some the same id, and some neither. A fragment goes to
    /// the latest call that agrees with it, unless it brings a name after that call's arguments are whole.
    fn continued_by(&self, index: Option<u64>, piece: &Call) -> Option<usize> {
        let has_id = |at: &usize| piece.id.is_empty() || self.all[*at].call.id == piece.id;
        let has_index = |at: &usize| index.is_none() || self.all[*at].index == index;
        let candidates = || self.latest.into_iter().chain((0..self.all.len()).rev()).filter(has_id);
        let by_id_alone = || candidates().find(|_| !piece.id.is_empty() && piece.name.is_empty());
        let found = candidates().find(has_index).or_else(by_id_alone)?;
        let is_whole =
            || serde_json::from_str::<IgnoredAny>(&self.all[found].call.arguments).is_ok();
        let only_repeats = !piece.id.is_empty()
            && piece.name == self.all[found].call.name
            && piece.arguments.is_empty();
        (piece.name.is_empty() || only_repeats || !is_whole()).then_some(found)
    }
}
