//! The HTTP side of `audit --listen`. It answers from memory, so no request ever reaches Redis.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use hyper::header::{ALLOW, CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::task::JoinHandle;

use super::monitor::Board;

/// A client has this long to send its request, and this long in all.
const REQUEST_TIME: Duration = Duration::from_secs(5);
const CONNECTION_TIME: Duration = Duration::from_secs(20);
const REQUEST_BYTES: usize = 16 << 10;
/// Past this many, the oldest is dropped, so that idle connections can't keep a scrape out.
const CONNECTIONS: usize = 32;
/// Accepting fails when the process is out of file descriptors, which takes a moment to pass.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

/// Serves on a thread of its own, for as long as the process lives.
pub(super) fn serve(listener: TcpListener, board: Arc<Board>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    listener.set_nonblocking(true)?;
    let listener = {
        let _inside = runtime.enter();
        tokio::net::TcpListener::from_std(listener)?
    };
    std::thread::Builder::new().spawn(move || runtime.block_on(accept(listener, board)))?;
    Ok(())
}

async fn accept(listener: tokio::net::TcpListener, board: Arc<Board>) {
    let mut settings = http1::Builder::new();
    settings
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIME)
        .max_buf_size(REQUEST_BYTES)
        .keep_alive(false);
    let mut open: VecDeque<JoinHandle<_>> = VecDeque::new();
    loop {
        let Ok((socket, _)) = listener.accept().await else {
            tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            continue;
        };
        open.retain(|connection| !connection.is_finished());
        if open.len() >= CONNECTIONS
            && let Some(oldest) = open.pop_front()
        {
            oldest.abort();
        }
        let board = Arc::clone(&board);
        let service = service_fn(move |request| {
            std::future::ready(Ok::<_, Infallible>(respond(&request, &board)))
        });
        let connection = settings.serve_connection(TokioIo::new(socket), service);
        open.push_back(tokio::spawn(tokio::time::timeout(
            CONNECTION_TIME,
            connection,
        )));
    }
}

fn respond<B>(request: &Request<B>, board: &Board) -> Response<String> {
    let (status, body) = match (request.method(), request.uri().path()) {
        (&Method::GET | &Method::HEAD, "/metrics") => (StatusCode::OK, board.metrics()),
        (&Method::GET | &Method::HEAD, "/healthz") => match board.why_unhealthy() {
            None => (StatusCode::OK, "ok\n".into()),
            Some(why) => (StatusCode::SERVICE_UNAVAILABLE, format!("{why}\n")),
        },
        (&Method::GET | &Method::HEAD, _) => (
            StatusCode::NOT_FOUND,
            "redlq serves /metrics and /healthz\n".into(),
        ),
        _ => (
            StatusCode::METHOD_NOT_ALLOWED,
            "redlq takes only GET and HEAD\n".into(),
        ),
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.insert(
        CONTENT_TYPE,
        HeaderValue::from_static("text/plain; version=0.0.4; charset=utf-8"),
    );
    headers.insert(ALLOW, HeaderValue::from_static("GET, HEAD"));
    response
}
