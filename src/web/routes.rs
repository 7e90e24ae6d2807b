//! What each request is answered with. A link is one path: its page, its updates and its taps.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, FromRequest, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Form, Router};
use serde::Deserialize;
use tokio::sync::{oneshot, watch};
use tokio::time::timeout;

use super::follow::Event;
use super::listen::PATIENCE;
use super::page::Page;
use super::site::{Denied, Site};
use crate::store;

const LONGEST_BODY: usize = 4 * 1024;
/// How long a request for the edition after its own is kept waiting for one.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const RECONNECT_AFTER: Duration = Duration::from_millis(500);

/// A private link must stay out of caches, referrers and other sites' frames.
const GUARDS: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
];

#[derive(Clone)]
struct Shared {
    site: Arc<Site>,
    events: mpsc::Sender<Event>,
}

#[derive(Deserialize)]
struct TapForm {
    token: String,
    #[serde(default)]
    text: String,
}

pub fn router(site: Arc<Site>, events: mpsc::Sender<Event>) -> Router {
    let script = || async {
        (
            [(header::CONTENT_TYPE, "text/javascript; charset=utf-8")],
            store::shipped("pages/follow.js").unwrap_or_default(),
        )
    };
    Router::new()
        .route("/follow.js", get(script))
        .fallback_service(get(read).post(tap).with_state(Shared { site, events }))
        .layer(DefaultBodyLimit::max(LONGEST_BODY))
        .layer(middleware::from_fn(guard))
}

/// Another site must not reach a page by lending this machine its name, or send it a move.
async fn guard(request: Request, next: Next) -> Response {
    let mut response = match is_from_own_page(request.method(), request.headers()) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, "Open the link just as the laptop shows it.").into_response(),
    };
    response.headers_mut().extend(GUARDS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

fn is_from_own_page(method: &Method, headers: &HeaderMap) -> bool {
    let [host, origin] =
        [header::HOST, header::ORIGIN].map(|name| headers.get(name).map(|it| it.to_str().unwrap_or_default()));
    let is_own_origin = |origin: &str| host.is_some() && origin.strip_prefix("http://") == host;
    host.is_none_or(is_local_name) && (method != Method::POST || origin.is_none_or(is_own_origin))
}

/// An address, or a name that only the local network can give.
fn is_local_name(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']).to_ascii_lowercase();
        name.parse::<IpAddr>().is_ok() || !name.contains('.') || name.ends_with(".local")
    })
}

fn wrong_link() -> Response {
    (StatusCode::NOT_FOUND, Html(store::shipped("pages/refused.html").unwrap_or_default())).into_response()
}

async fn read(State(shared): State<Shared>, uri: Uri) -> Response {
    let Some(pages) = shared.site.page(uri.path()) else { return wrong_link() };
    match (uri.query(), uri.query().and_then(|query| query.strip_prefix("after="))) {
        (Some("events"), _) => updates(pages),
        (_, Some(shown)) => edition_after(pages, shown).await,
        _ => {
            let page = pages.borrow().clone();
            page.whole().map(Html).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
        }
    }
}

/// Every part of the page, and from then on those that change. A slow phone skips to the latest.
fn updates(mut pages: watch::Receiver<Arc<Page>>) -> Response {
    pages.mark_changed();
    let events = futures_util::stream::unfold((pages, None::<Arc<Page>>), |(mut pages, shown)| async move {
        pages.changed().await.ok()?;
        let page = pages.borrow_and_update().clone();
        let event = sse::Event::default().retry(RECONNECT_AFTER).data(page.changes_since(shown.as_deref()));
        Some((Ok::<_, Infallible>(event), (pages, Some(page))))
    });
    Sse::new(events).keep_alive(KeepAlive::default()).into_response()
}

/// For a client without events: the page's parts, as soon as they are not the edition that it shows.
async fn edition_after(mut pages: watch::Receiver<Arc<Page>>, shown: &str) -> Response {
    match timeout(LONGEST_WAIT, pages.wait_for(|page| page.edition != shown)).await {
        Ok(Ok(page)) => ([("Edition", page.edition.clone())], Html(page.live())).into_response(),
        Ok(Err(_)) => wrong_link(),
        Err(_) => StatusCode::NO_CONTENT.into_response(),
    }
}

/// The reply says only whether the tap counted. What came of it arrives as an update.
async fn tap(State(shared): State<Shared>, request: Request) -> Response {
    let player = match shared.site.admit_tap(request.uri().path()) {
        Ok(player) => player,
        Err(Denied::NoSuchLink) => return wrong_link(),
        Err(Denied::ReadOnly) => {
            return (StatusCode::METHOD_NOT_ALLOWED, [(header::ALLOW, "GET, HEAD")], "This page is read-only.")
                .into_response();
        }
        Err(Denied::TooFast) => {
            return (StatusCode::TOO_MANY_REQUESTS, "That is too many taps. Wait a moment.").into_response();
        }
    };
    let TapForm { token, text } = match timeout(PATIENCE, Form::from_request(request, &())).await {
        Ok(Ok(Form(form))) => form,
        Ok(Err(rejection)) => return rejection.into_response(),
        Err(_) => return StatusCode::REQUEST_TIMEOUT.into_response(),
    };
    let (counted, outcome) = oneshot::channel();
    shared.events.send(Event::Tap { player, token, text, counted }).ok();
    match outcome.await {
        Ok(true) => StatusCode::NO_CONTENT,
        Ok(false) => StatusCode::CONFLICT,
        Err(_) => StatusCode::SERVICE_UNAVAILABLE,
    }
    .into_response()
}
