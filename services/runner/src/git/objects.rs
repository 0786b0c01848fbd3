//! A mirror's objects, read and written in this process. A step touches few of them, and starting git
//! for each would cost more than the work.

use std::{error::Error as StdError, sync::Arc};

use gix_hash::{Kind as HashKind, ObjectId};
use gix_object::{Exists, Find, FindHeader, Kind, Write};
use gix_odb::store::init::{Options, Slots};

use super::{Error, Mirror};

pub(super) const SHA1: HashKind = HashKind::Sha1;
/// The packs that can be open at once. A mirror is repacked long before it has so many.
const MAX_PACKS: u16 = 2048;

/// One thread's way to a mirror's objects.
pub(super) struct Objects(pub gix_odb::store::Handle<Arc<gix_odb::Store>>);

impl Mirror {
    pub(super) fn open(&self) -> Result<Objects, Error> {
        let store = match self.shared.store.get() {
            Some(store) => store,
            None => {
                let options = Options { slots: Slots::Given(MAX_PACKS), ..Options::default() };
                let store =
                    gix_odb::Store::at_opts(self.objects(), SHA1, &mut [].into_iter(), options)?;
                self.shared.store.get_or_init(|| Arc::new(store))
            }
        };
        Ok(Objects(store.to_handle_arc()))
    }

    /// A commit that is here has all of its history and its files here too.
    pub fn has(&self, object: &str) -> bool {
        self.open().is_ok_and(|objects| id_of(object).is_ok_and(|id| objects.0.exists(&id)))
    }

    /// Runs work that may take long off the threads that carry heartbeats.
    pub async fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let mirror = self.clone();
        tokio::task::spawn_blocking(move || work(&mirror)).await.map_err(std::io::Error::from)?
    }
}

impl Objects {
    pub fn read(&self, id: ObjectId) -> Result<(Kind, Vec<u8>), Error> {
        let mut buffer = Vec::new();
        let found =
            self.0.try_find(&id, &mut buffer).map_err(broken)?.ok_or_else(|| missing(id))?;
        Ok((found.kind, found.data.to_vec()))
    }

    pub fn header(&self, id: ObjectId) -> Result<gix_object::Header, Error> {
        self.0.try_header(&id).map_err(broken)?.ok_or_else(|| missing(id))
    }

    pub fn write(&self, kind: Kind, bytes: &[u8]) -> Result<ObjectId, Error> {
        let id = gix_object::compute_hash(SHA1, kind, bytes).map_err(broken)?;
        self.0.write_buf_with_known_id(kind, bytes, id).map_err(broken)
    }
}

pub(super) fn id_of(hex: &str) -> Result<ObjectId, Error> {
    hex.parse().map_err(|_| Error::Git(format!("`{hex}` is not the id of an object")))
}

fn missing(id: ObjectId) -> Error {
    Error::Git(format!("the object {id} is missing from the runner's mirror"))
}

/// The causes are part of the text, because a full disk is known by its words.
pub(super) fn broken(error: impl StdError) -> Error {
    let causes = std::iter::successors(Some(&error as &dyn StdError), |error| (*error).source());
    Error::Git(Vec::from_iter(causes.map(ToString::to_string)).join(": "))
}
