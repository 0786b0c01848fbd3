//! A program's one way out. It lives as long as the program, and connects only to the addresses that
//! it has itself looked up and checked.

use std::{
    collections::{BTreeMap, BTreeSet},
    convert::Infallible,
    io,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use axum::{
    body::Body,
    response::{IntoResponse, Response},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use hyper::{
    Method, Request, StatusCode, body::Incoming, client, header, server, service::service_fn,
};
use hyper_util::{client::proxy::matcher::Intercept, rt::TokioIo};
use naqsha_protocol::host::{Host, MAX_HOSTS};
use tokio::{
    io::{AsyncRead, AsyncWrite, copy_bidirectional},
    net::{TcpListener, TcpStream, lookup_host},
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{
    destination::Destination,
    hosts::{Hosts, Refusal, Routes},
};

/// Each takes two of the runner's descriptors. More wait until one has closed.
const MAX_CONNECTIONS: usize = 128;
const CONNECT_TIME: Duration = Duration::from_secs(30);
/// The pause after the runner has run out of descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub struct Proxy {
    state: Arc<State>,
    _open: DropGuard,
}

struct State {
    hosts: Hosts,
    routes: Arc<Routes>,
    /// The `Proxy-Authorization` that every request must have.
    credentials: Option<String>,
    log: Mutex<Log>,
    connections: Arc<Semaphore>,
    closed: CancellationToken,
}

#[derive(Default)]
struct Log {
    reached: BTreeSet<Host>,
    /// By host, what the program's author should be told.
    refusals: BTreeMap<String, String>,
}

enum Failure {
    Refused(Refusal),
    Unreachable(io::Error),
}

impl Proxy {
    /// Each of `forwards` stands in for the server of that name, on its own port. A `login` is a
    /// user and a password, with a colon between them.
    pub(super) fn serve(
        listener: TcpListener,
        forwards: Vec<(TcpListener, String)>,
        hosts: Hosts,
        routes: Arc<Routes>,
        login: Option<&str>,
    ) -> Self {
        let closed = CancellationToken::new();
        let connections = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        let state = Arc::new(State {
            hosts,
            routes,
            credentials: login.map(|login| format!("Basic {}", BASE64_STANDARD.encode(login))),
            log: Mutex::default(),
            connections,
            closed: closed.clone(),
        });
        state.spawn(state.clone().accept(listener, None));
        for (listener, name) in forwards {
            state.spawn(state.clone().accept(listener, Some(name)));
        }
        Self { state, _open: closed.drop_guard() }
    }

    pub fn reached(&self) -> Vec<Host> {
        self.state.log().reached.iter().cloned().collect()
    }

    /// A sentence for each host that was refused.
    pub fn refusals(&self) -> Vec<String> {
        self.state.log().refusals.values().cloned().collect()
    }
}

impl State {
    async fn accept(self: Arc<Self>, listener: TcpListener, forwards_to: Option<String>) {
        loop {
            let Ok((program, _)) = listener.accept().await else {
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            };
            let Ok(permit) = self.connections.clone().acquire_owned().await else { return };
            let _ = program.set_nodelay(true);
            match forwards_to.clone() {
                Some(name) => self.spawn(self.clone().forward(program, name, permit)),
                None => {
                    let (state, permit) = (self.clone(), Arc::new(permit));
                    let answer =
                        service_fn(move |request| state.clone().answer(request, permit.clone()));
                    let connection = server::conn::http1::Builder::new()
                        .preserve_header_case(true)
                        .serve_connection(TokioIo::new(program), answer);
                    self.spawn(connection.with_upgrades());
                }
            }
        }
    }

    async fn forward(
        self: Arc<Self>,
        mut program: TcpStream,
        name: String,
        _permit: OwnedSemaphorePermit,
    ) -> io::Result<()> {
        let port = program.local_addr()?.port();
        let mut server = TcpStream::connect((&*name, port)).await?;
        self.note_reached(&name, port);
        copy_bidirectional(&mut program, &mut server).await.map(drop)
    }

    /// Every request is judged by itself, since one connection can carry them for many hosts.
    async fn answer(
        self: Arc<Self>,
        request: Request<Incoming>,
        permit: Arc<OwnedSemaphorePermit>,
    ) -> Result<Response, Infallible> {
        let given = request.headers().get(header::PROXY_AUTHORIZATION);
        if self.credentials.as_ref().is_some_and(|wanted| given.is_none_or(|given| given != wanted))
        {
            let challenge = [(header::PROXY_AUTHENTICATE, "Basic")];
            return Ok((StatusCode::PROXY_AUTHENTICATION_REQUIRED, challenge).into_response());
        }
        let Some(Destination { name, port }) = Destination::of(request.method(), request.uri())
        else {
            let why = "This is the sandbox's proxy. It takes CONNECT, and requests for http:// URLs, \
                       with a well-formed host and port.\n";
            return Ok((StatusCode::BAD_REQUEST, why).into_response());
        };
        let passed = match request.method() == Method::CONNECT {
            true => self.tunnel(request, &name, port, permit).await,
            false => self.relay(request, &name, port).await,
        };
        Ok(match passed {
            Ok(response) => {
                self.note_reached(&name, port);
                response
            }
            Err(Failure::Refused(refusal)) => {
                self.fail(StatusCode::FORBIDDEN, name.clone(), refusal.explain(&name, port))
            }
            Err(Failure::Unreachable(error)) => {
                let why = format!("The sandbox's proxy could not reach {name}:{port}: {error}.");
                self.fail(StatusCode::BAD_GATEWAY, name, why)
            }
        })
    }

    async fn tunnel(
        &self,
        request: Request<Incoming>,
        name: &str,
        port: u16,
        permit: Arc<OwnedSemaphorePermit>,
    ) -> Result<Response, Failure> {
        let (server, upstream) = self.connect("https", name, port).await?;
        let Some(upstream) = upstream else { return Ok(self.splice(request, server, permit)) };
        let target = format!("{name}:{port}");
        let ask = Request::connect(&target).header(header::HOST, &target).body(Body::empty());
        let reply = self.send(server, ask.map_err(io::Error::other)?, Some(&upstream)).await?;
        if !reply.status().is_success() {
            let why = format!("the operator's proxy answered {}", reply.status());
            return Err(io::Error::other(why).into());
        }
        let server = hyper::upgrade::on(reply).await.map_err(io::Error::other)?;
        Ok(self.splice(request, TokioIo::new(server), permit))
    }

    /// Accepts a `CONNECT`, and from then on copies bytes between the program and `server`.
    fn splice(
        &self,
        request: Request<Incoming>,
        mut server: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        permit: Arc<OwnedSemaphorePermit>,
    ) -> Response {
        let program = hyper::upgrade::on(request);
        self.spawn(async move {
            let _permit = permit;
            copy_bidirectional(&mut TokioIo::new(program.await.ok()?), &mut server).await.ok()
        });
        StatusCode::OK.into_response()
    }

    async fn relay(
        &self,
        request: Request<Incoming>,
        name: &str,
        port: u16,
    ) -> Result<Response, Failure> {
        let (server, upstream) = self.connect("http", name, port).await?;
        let mut request = request.map(Body::new);
        // Another name here would reach another site at the same address.
        let authority = if port == 80 { name.to_owned() } else { format!("{name}:{port}") };
        let headers = request.headers_mut();
        headers.insert(header::HOST, authority.parse().map_err(io::Error::other)?);
        headers.remove("proxy-connection");
        headers.remove(header::PROXY_AUTHORIZATION);
        if upstream.is_none() {
            *request.uri_mut() =
                request.uri().path_and_query().cloned().map(Into::into).unwrap_or_default();
        }
        Ok(self.send(server, request, upstream.as_ref()).await?.map(Body::new))
    }

    /// A connection to the host, or to the operator's proxy, which is then given too.
    async fn connect(
        &self,
        scheme: &str,
        name: &str,
        port: u16,
    ) -> Result<(TcpStream, Option<Intercept>), Failure> {
        // This is checked before any DNS lookup, because the name itself could carry data out.
        if !self.hosts.has(name, port) {
            return Err(Failure::Refused(Refusal::NotAllowed));
        }
        let found = lookup_host((name.trim_matches(['[', ']']), port)).await.map(Vec::from_iter);
        for address in found.iter().flatten() {
            self.routes.check(name, *address).map_err(Failure::Refused)?;
        }
        let upstream = self.routes.upstream(scheme, name, port);
        let addresses = match upstream.as_ref().map(Intercept::uri) {
            None => found?,
            // Behind such a proxy, public names often cannot be looked up at all.
            Some(proxy) if proxy.scheme_str() == Some("http") => {
                let name = proxy.host().unwrap_or_default().trim_matches(['[', ']']);
                lookup_host((name, proxy.port_u16().unwrap_or(80))).await?.collect()
            }
            Some(_) => {
                return Err(
                    io::Error::other("the operator's proxy must have an http:// URL").into()
                );
            }
        };
        let server = timeout(CONNECT_TIME, TcpStream::connect(&addresses[..]))
            .await
            .map_err(io::Error::from)??;
        server.set_nodelay(true)?;
        Ok((server, upstream))
    }

    async fn send(
        &self,
        server: TcpStream,
        mut request: Request<Body>,
        upstream: Option<&Intercept>,
    ) -> io::Result<Response<Incoming>> {
        if let Some(credentials) = upstream.and_then(Intercept::basic_auth) {
            request.headers_mut().insert(header::PROXY_AUTHORIZATION, credentials.clone());
        }
        let mut settings = client::conn::http1::Builder::new();
        let handshake = settings.preserve_header_case(true).handshake(TokioIo::new(server));
        let (mut sender, connection) = handshake.await.map_err(io::Error::other)?;
        self.spawn(connection.with_upgrades());
        sender.send_request(request).await.map_err(io::Error::other)
    }

    fn note_reached(&self, name: &str, port: u16) {
        let host =
            if [80, 443].contains(&port) { name.parse() } else { format!("{name}:{port}").parse() };
        let reached = &mut self.log().reached;
        if reached.len() < MAX_HOSTS {
            reached.extend(host);
        }
    }

    fn fail(&self, status: StatusCode, name: String, why: String) -> Response {
        let refusals = &mut self.log().refusals;
        if refusals.len() < MAX_HOSTS {
            refusals.insert(name, why.clone());
        }
        (status, why + "\n").into_response()
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The task ends with the proxy at the latest.
    fn spawn<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) {
        tokio::spawn(self.closed.clone().run_until_cancelled_owned(work));
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Unreachable(error)
    }
}
