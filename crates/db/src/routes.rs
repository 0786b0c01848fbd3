//! Joins a service's handlers to the bus, so that a handler is a plain async function and none can
//! forget the commit helper.

use std::{hash::Hash, sync::Arc};

use naqsha_bus::Server;
use naqsha_protocol::{access::Caller, api::Operation, message::Message};
use sqlx::PgConnection;
use tokio_util::sync::CancellationToken;

use crate::{Batches, Commit, Db, Result, StartError};

/// An async function of `Args`. This is `AsyncFn`, with a future that is known to be `Send`.
pub trait Handler<Args, Reply>: Clone + Send + Sync + 'static {
    type Answer: Future<Output = Result<Reply>> + Send;

    fn call(&self, args: Args) -> Self::Answer;
}

/// A handler with the service's settings as one more argument, in front.
#[derive(Clone)]
pub struct With<Settings, Function>(pub Settings, pub Function);

macro_rules! handlers {
    ($($arg:ident: $kind:ident),*) => {
        impl<F, Answer, Reply, $($kind),*> Handler<($($kind),*), Reply> for F
        where
            F: Fn($($kind),*) -> Answer + Clone + Send + Sync + 'static,
            Answer: Future<Output = Result<Reply>> + Send,
        {
            type Answer = Answer;

            fn call(&self, ($($arg),*): ($($kind),*)) -> Answer {
                self($($arg),*)
            }
        }

        impl<S, F, Answer, Reply, $($kind),*> Handler<($($kind),*), Reply> for With<S, F>
        where
            S: Clone + Send + Sync + 'static,
            F: Fn(S, $($kind),*) -> Answer + Clone + Send + Sync + 'static,
            Answer: Future<Output = Result<Reply>> + Send,
        {
            type Answer = Answer;

            fn call(&self, ($($arg),*): ($($kind),*)) -> Answer {
                (self.1)(self.0.clone(), $($arg),*)
            }
        }
    };
}
handlers!(a: A, b: B);
handlers!(a: A, b: B, c: C);

/// A service's table of handlers.
pub struct Routes {
    db: Db,
    server: Server,
}

impl Routes {
    pub fn new(db: &Db) -> Self {
        let pinged = db.clone();
        let server = Server::new(db.bus()).ping(move || {
            let db = pinged.clone();
            async move { Ok(db.ping().await?) }
        });
        Self { db: db.clone(), server }
    }

    /// An operation that only reads.
    pub fn query<O: Operation>(
        self,
        handle: impl for<'a> Handler<(&'a mut PgConnection, &'a Caller, O), O::Reply>,
    ) -> Self {
        self.operation(move |db: Db, caller: Caller, operation: O| {
            let handle = handle.clone();
            async move { handle.call((&mut *db.read().await?, &caller, operation)).await }
        })
    }

    /// An operation that reads with several statements, whose results must fit together.
    pub fn snapshot<O: Operation>(
        self,
        handle: impl for<'a> Handler<(&'a mut PgConnection, &'a Caller, O), O::Reply>,
    ) -> Self {
        self.operation(move |db: Db, caller: Caller, operation: O| {
            let handle = handle.clone();
            async move { handle.call((&mut *db.snapshot().await?, &caller, operation)).await }
        })
    }

    /// An operation that changes something, in one commit.
    pub fn command<O: Operation>(
        self,
        handle: impl for<'a> Handler<(&'a mut Commit, &'a Caller, O), O::Reply>,
    ) -> Self {
        self.operation(move |db: Db, caller: Caller, operation: O| {
            let handle = handle.clone();
            async move { db.command(&caller, operation, handle).await }
        })
    }

    /// An operation that does more than one commit's work.
    pub fn operation<O: Operation>(self, handle: impl Handler<(Db, Caller, O), O::Reply>) -> Self {
        let db = self.db.clone();
        let server = self.server.operation(move |caller, operation| {
            let (db, handle) = (db.clone(), handle.clone());
            async move { Ok(handle.call((db, caller, operation)).await?) }
        });
        Self { server, ..self }
    }

    /// Another service's request, in one commit.
    pub fn message<M: Message>(
        self,
        handle: impl for<'a> Handler<(&'a mut Commit, M), M::Reply>,
    ) -> Self {
        self.request(move |db: Db, message: M| {
            let handle = handle.clone();
            async move {
                let mut commit = db.begin().await?;
                let reply = handle.call((&mut commit, message)).await?;
                commit.finish().await?;
                Ok(reply)
            }
        })
    }

    /// The same, for a request that comes in bursts. Those with one `key` that arrive together share a commit.
    pub fn messages<M: Message + Clone, Key: Eq + Hash + Clone + Send + Sync + 'static>(
        self,
        key: fn(&M) -> Key,
        handle: impl for<'a> Handler<(&'a mut Commit, M), M::Reply>,
    ) -> Self {
        let batches = Arc::new(Batches::default());
        self.request(move |db: Db, message: M| {
            let (batches, handle) = (batches.clone(), handle.clone());
            let serve = move |messages: Vec<Arc<M>>| {
                let (db, handle) = (db.clone(), handle.clone());
                async move {
                    let (mut commit, mut replies) = (db.begin().await?, Vec::new());
                    for message in messages {
                        replies.push(handle.call((&mut commit, M::clone(&message))).await?);
                    }
                    commit.finish().await.map(|()| replies)
                }
            };
            async move { Ok(batches.join(key(&message), message, serve).await?) }
        })
    }

    /// Another service's request that must not hold a connection while it waits.
    pub fn request<M: Message>(self, handle: impl Handler<(Db, M), M::Reply>) -> Self {
        let db = self.db.clone();
        let server = self.server.message(move |message| {
            let (db, handle) = (db.clone(), handle.clone());
            async move { Ok(handle.call((db, message)).await?) }
        });
        Self { server, ..self }
    }

    /// Subscribes now. The future answers requests and sweeps the outbox until `shutdown`.
    pub async fn listen(
        self,
        shutdown: CancellationToken,
    ) -> Result<impl Future<Output = ()>, StartError> {
        let requests = self.server.listen(shutdown.clone()).await?;
        Ok(async move {
            tokio::join!(requests, self.db.sweep(shutdown));
        })
    }
}
