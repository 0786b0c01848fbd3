//! The loaded records of one kind, with a note of those that the writer must store.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeBounds,
    sync::Arc,
};

use naqsha_protocol::problem::Problem;

/// Copies share their records, so a copy is cheap.
#[derive(Clone)]
pub struct Rows<Key, Record> {
    records: BTreeMap<Key, Arc<Record>>,
    added: BTreeSet<Key>,
    edited: BTreeSet<Key>,
}

impl<Key, Record> Default for Rows<Key, Record> {
    fn default() -> Self {
        Self { records: BTreeMap::new(), added: BTreeSet::new(), edited: BTreeSet::new() }
    }
}

impl<Key: Ord + Copy + std::fmt::Debug, Record: Clone> Rows<Key, Record> {
    /// Takes in a stored record.
    pub fn load(&mut self, key: Key, record: impl Into<Arc<Record>>) {
        self.records.insert(key, record.into());
    }

    pub fn get(&self, key: Key) -> Option<Arc<Record>> {
        self.records.get(&key).cloned()
    }

    pub fn range(
        &self,
        keys: impl RangeBounds<Key>,
    ) -> impl DoubleEndedIterator<Item = (Key, &Arc<Record>)> {
        self.records.range(keys).map(|(key, record)| (*key, record))
    }

    pub fn values(&self) -> impl Iterator<Item = &Arc<Record>> {
        self.records.values()
    }

    pub fn added(&self) -> Vec<(Key, &Record)> {
        self.added.iter().map(|key| (*key, &*self.records[key])).collect()
    }

    /// The stored records that have changed.
    pub fn edited(&self) -> Vec<(Key, &Record)> {
        self.edited.iter().map(|key| (*key, &*self.records[key])).collect()
    }

    pub(super) fn has_changed(&self) -> bool {
        !self.added.is_empty() || !self.edited.is_empty()
    }

    pub(super) fn is_new(&self, key: Key) -> bool {
        self.added.contains(&key)
    }

    pub(super) fn add(&mut self, key: Key, record: Record) {
        self.added.insert(key);
        self.load(key, record);
    }

    /// Takes all changes as stored, and forgets the records that are not wanted.
    pub(super) fn keep(&mut self, is_wanted: impl Fn(Key, &Record) -> bool) {
        self.records.retain(|key, record| is_wanted(*key, record));
        self.added.clear();
        self.edited.clear();
    }

    /// A record that the transition has read, to be changed.
    pub(super) fn edit(&mut self, key: Key) -> Result<&mut Record, Problem> {
        let record = self
            .records
            .get_mut(&key)
            .ok_or_else(|| Problem::not_found(format_args!("{key:?}")))?;
        if !self.added.contains(&key) {
            self.edited.insert(key);
        }
        Ok(Arc::make_mut(record))
    }
}
