//! The collections on disk, each one shard in a folder of its name.

use std::{
    collections::HashMap,
    fmt::Display,
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard,
        atomic::{AtomicBool, Ordering},
    },
};

use qdrant_edge::{EdgeConfig, EdgeShard, UpdateOperation};
use tonic::Status;

pub struct Shards {
    folder: PathBuf,
    open: Mutex<HashMap<String, Arc<Shard>>>,
}

pub struct Shard {
    /// It is None only during `drop`.
    engine: Option<EdgeShard>,
    /// Whatever makes files holds this for reading, so that none appears while the folder is removed.
    is_removed: RwLock<bool>,
    /// Serialises writes, because the engine panics if a flush overlaps another write.
    writing: Mutex<()>,
    has_changed: AtomicBool,
}

impl Shards {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), open: Mutex::default() }
    }

    /// The collections that can be opened. One that cannot is removed, because it is only an index,
    /// and its owner builds a missing one again.
    pub fn names(&self) -> Result<Vec<String>, Status> {
        let entries = fs::read_dir(&self.folder).map_err(failed)?.flatten();
        let mut names: Vec<String> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| match self.get(name) {
            Ok(_) => true,
            Err(error) => {
                tracing::warn!(name, %error, removed = self.remove(name).is_ok(), "a collection is damaged");
                false
            }
        });
        Ok(names)
    }

    pub fn create(&self, name: &str, config: EdgeConfig) -> Result<(), Status> {
        let (mut open, path) = (self.lock(), self.path(name)?);
        fs::create_dir(&path).map_err(|error| Status::already_exists(error.to_string()))?;
        open.insert(name.to_owned(), Shard::new(EdgeShard::new(&path, config).map_err(failed)?));
        Ok(())
    }

    pub fn get(&self, name: &str) -> Result<Arc<Shard>, Status> {
        let (mut open, path) = (self.lock(), self.path(name)?);
        if let Some(shard) = open.get(name) {
            return Ok(shard.clone());
        } else if !path.exists() {
            return Err(Status::not_found(format!("there is no collection {name}")));
        }
        let shard = Shard::new(EdgeShard::load(&path, None).map_err(failed)?);
        open.insert(name.to_owned(), shard.clone());
        Ok(shard)
    }

    pub fn remove(&self, name: &str) -> Result<(), Status> {
        let (mut open, path) = (self.lock(), self.path(name)?);
        if let Some(Err(in_use)) = open.remove(name).map(Arc::try_unwrap) {
            *in_use.is_removed.write().unwrap_or_else(PoisonError::into_inner) = true;
        }
        if path.exists() { fs::remove_dir_all(path).map_err(failed) } else { Ok(()) }
    }

    /// Returns the shards that have been written since the last call.
    pub fn take_changed(&self) -> Vec<Arc<Shard>> {
        self.lock()
            .values()
            .filter(|shard| shard.has_changed.swap(false, Ordering::Relaxed))
            .cloned()
            .collect()
    }

    fn path(&self, name: &str) -> Result<PathBuf, Status> {
        let is_plain =
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        is_plain
            .then(|| self.folder.join(name))
            .ok_or_else(|| Status::invalid_argument("not a collection's name"))
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Arc<Shard>>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shard {
    fn new(engine: EdgeShard) -> Arc<Self> {
        Arc::new(Self {
            engine: Some(engine),
            is_removed: RwLock::new(false),
            writing: Mutex::new(()),
            has_changed: AtomicBool::new(true),
        })
    }

    pub fn engine(&self) -> &EdgeShard {
        self.engine.as_ref().expect("it is taken only in `drop`")
    }

    /// The engine loses what has not been flushed, so nothing is acknowledged before that.
    pub fn write(&self, operation: UpdateOperation) -> Result<(), Status> {
        let _kept =
            self.keep_folder().ok_or(Status::not_found("the collection has been removed"))?;
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        self.engine().update(operation).map_err(failed)?;
        self.engine().flush();
        self.has_changed.store(true, Ordering::Relaxed);
        Ok(())
    }

    pub fn optimise(&self) {
        let Some(_kept) = self.keep_folder() else { return };
        if let Err(error) = self.engine().optimize() {
            tracing::warn!(%error, "a collection could not be optimised");
        }
    }

    /// Holds off the shard's removal. None if it has been removed already.
    fn keep_folder(&self) -> Option<RwLockReadGuard<'_, bool>> {
        let is_removed = self.is_removed.read().unwrap_or_else(PoisonError::into_inner);
        (!*is_removed).then_some(is_removed)
    }
}

impl Drop for Shard {
    /// The engine flushes when it is dropped, and panics if its files have gone.
    fn drop(&mut self) {
        if self.keep_folder().is_none() || !self.engine().path().exists() {
            std::mem::forget(self.engine.take());
        }
    }
}

pub fn failed(error: impl Display) -> Status {
    Status::internal(error.to_string())
}
