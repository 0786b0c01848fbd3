//! Paging. A page is bounded by the caller's limit and by what one message can carry.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{limit, text::json_len};

const MAX_ITEMS: u32 = 1000;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{T}Page")]
pub struct Page<T, Cursor> {
    pub items: Vec<T>,
    /// Pass this as `after` for the next page. Null on the last one.
    pub next: Option<Cursor>,
}

/// The most items that a page may hold: 1,000 if it is left out or is greater. A page of large
/// items holds fewer.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Limit(Option<NonZeroU32>);

impl Limit {
    pub const ONE: Self = Self(Some(NonZeroU32::MIN));

    pub fn of(items: Option<NonZeroU32>) -> Self {
        Self(items)
    }

    /// The most items that the page may hold.
    pub fn items(self) -> u32 {
        self.0.map_or(MAX_ITEMS, |limit| limit.get().min(MAX_ITEMS))
    }

    /// Returns how many rows to fetch. That is one more than a page holds, which shows whether
    /// another page follows.
    pub fn rows(self) -> i64 {
        i64::from(self.items()) + 1
    }
}

/// Fills a page one item at a time.
pub struct Filler<T, Cursor> {
    page: Page<T, Cursor>,
    cursor: fn(&T) -> Cursor,
    limit: Limit,
    bytes: usize,
}

impl<T: Serialize, Cursor> Filler<T, Cursor> {
    pub fn new(limit: Limit, cursor: fn(&T) -> Cursor) -> Self {
        Self { page: Page { items: Vec::new(), next: None }, cursor, limit, bytes: 0 }
    }

    /// Adds `item`, or answers false because it belongs on the next page.
    pub fn push(&mut self, item: T) -> bool {
        self.bytes += json_len(&item);
        let items = &mut self.page.items;
        let full = self.bytes > limit::PAGE || items.len() == self.limit.items() as usize;
        match items.last() {
            Some(last) if full => self.page.next = Some((self.cursor)(last)),
            _ => items.push(item),
        }
        self.page.next.is_none()
    }

    pub fn finish(self) -> Page<T, Cursor> {
        self.page
    }
}

impl<T: Serialize, Cursor> Page<T, Cursor> {
    /// Makes a page of as many of `rows` as fit.
    pub fn of(rows: impl IntoIterator<Item = T>, limit: Limit, cursor: fn(&T) -> Cursor) -> Self {
        let mut filler = Filler::new(limit, cursor);
        rows.into_iter().all(|row| filler.push(row));
        filler.finish()
    }
}
