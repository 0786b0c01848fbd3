//! Group commit: requests that arrive while their like are being served are served together next.
//! Nothing waits for company, so a lone request is as quick as it would be by itself.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use naqsha_protocol::problem::{Code, Problem};
use tokio::sync::oneshot;

use crate::Result;

/// Requests that share one commit. It bounds how long that holds its locks.
const MAX_BATCH: usize = 128;

type Waiter<Request, Reply> = (Request, oneshot::Sender<Result<Reply, Problem>>);
type Lines<Key, Request, Reply> = HashMap<Key, Vec<Waiter<Request, Reply>>>;

/// One line of requests for each key. A key has a line for as long as a task is serving it.
pub struct Batches<Key, Request, Reply>(Arc<Mutex<Lines<Key, Request, Reply>>>);

/// Ends a line whose task is dropped or panics, which tells those who wait in it.
struct Serving<Key: Eq + Hash, Request, Reply> {
    batches: Batches<Key, Request, Reply>,
    key: Option<Key>,
}

impl<Key, Request, Reply> Batches<Key, Request, Reply>
where
    Key: Eq + Hash + Clone + Send + 'static,
    Request: Send + Sync + 'static,
    Reply: Send + 'static,
{
    /// `serve` gives one reply for each request, in order. If it fails for good, each request is
    /// tried alone, so that one cannot fail the others.
    pub async fn join<Served>(
        &self,
        key: Key,
        request: Request,
        serve: impl Fn(Vec<Arc<Request>>) -> Served + Send + 'static,
    ) -> Result<Reply, Problem>
    where
        Served: Future<Output = Result<Vec<Reply>>> + Send + 'static,
    {
        let (sender, reply) = oneshot::channel();
        let is_first = {
            let mut lines = self.lines();
            let is_first = !lines.contains_key(&key);
            lines.entry(key.clone()).or_default().push((request, sender));
            is_first
        };
        if is_first {
            // The task ends when its line is empty.
            tokio::spawn(Serving { batches: Self(self.0.clone()), key: Some(key) }.run(serve));
        }
        reply
            .await
            .unwrap_or_else(|_| Err(Code::Unavailable.because("it was not served; try again")))
    }
}

impl<Key, Request, Reply> Batches<Key, Request, Reply> {
    fn lines(&self) -> MutexGuard<'_, Lines<Key, Request, Reply>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<Key, Request, Reply> Default for Batches<Key, Request, Reply> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<Key: Eq + Hash, Request, Reply> Serving<Key, Request, Reply> {
    async fn run<Served>(mut self, serve: impl Fn(Vec<Arc<Request>>) -> Served)
    where
        Served: Future<Output = Result<Vec<Reply>>>,
    {
        while let Some(batch) = self.next() {
            let batch = batch.into_iter().map(|(request, sender)| (Arc::new(request), sender));
            let mut tries = vec![Vec::from_iter(batch)];
            while let Some(batch) = tries.pop() {
                let served = serve(batch.iter().map(|(request, _)| request.clone()).collect());
                // A send fails only if its caller has stopped waiting, and that caller asks again.
                match served.await.map_err(Problem::from) {
                    Ok(replies) => {
                        for ((_, sender), reply) in batch.into_iter().zip(replies) {
                            let _ = sender.send(Ok(reply));
                        }
                    }
                    Err(problem) if problem.code == Code::Unavailable || batch.len() == 1 => {
                        for (_, sender) in batch {
                            let _ = sender.send(Err(problem.clone()));
                        }
                    }
                    Err(_) => tries.extend(batch.into_iter().map(|alone| vec![alone])),
                }
            }
        }
    }

    fn next(&mut self) -> Option<Vec<Waiter<Request, Reply>>> {
        let mut lines = self.batches.lines();
        let line = lines.get_mut(self.key.as_ref()?)?;
        if line.is_empty() {
            lines.remove(&self.key.take()?);
            return None;
        }
        Some(line.drain(..line.len().min(MAX_BATCH)).collect())
    }
}

impl<Key: Eq + Hash, Request, Reply> Drop for Serving<Key, Request, Reply> {
    fn drop(&mut self) {
        if let Some(key) = &self.key {
            self.batches.lines().remove(key);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn requests_that_wait_together_share_a_batch_and_a_bad_one_fails_alone() {
        let (batches, sizes) = (Batches::default(), Arc::new(Mutex::new(Vec::new())));
        let ask = |number: i32| {
            let sizes = sizes.clone();
            batches.join((), number, move |numbers: Vec<Arc<i32>>| {
                sizes.lock().unwrap().push(numbers.len());
                let halve = |n: &Arc<i32>| (**n % 2 == 0).then(|| **n / 2);
                let halves: Option<Vec<i32>> = numbers.iter().map(halve).collect();
                std::future::ready(halves.ok_or_else(|| Code::InvalidField.because("odd").into()))
            })
        };
        let ask_all = async |numbers: [i32; 3]| {
            let replies = futures::future::join_all(numbers.map(ask)).await;
            Vec::from_iter(replies.into_iter().map(Result::ok))
        };
        assert_eq!(ask_all([2, 4, 6]).await, [Some(1), Some(2), Some(3)]);
        assert_eq!(ask_all([2, 3, 6]).await, [Some(1), None, Some(3)]);
        assert_eq!(*sizes.lock().unwrap(), [3, 3, 1, 1, 1]);
    }
}
