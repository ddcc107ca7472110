//! What every request and every answer goes through.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Shared;
use crate::Refusal;

const PATIENCE: Duration = Duration::from_secs(120);
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub(super) async fn guard(
    State(shared): State<Arc<Shared>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response =
        match check(request.headers(), request.uri().path(), shared.config.public_host()) {
            Ok(()) => tokio::time::timeout(PATIENCE, next.run(request))
                .await
                .unwrap_or_else(|_| StatusCode::REQUEST_TIMEOUT.into_response()),
            Err(refusal) => refusal.into_response(),
        };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn check(headers: &HeaderMap, path: &str, public_host: Option<&str>) -> Result<(), Refusal> {
    let header = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = header("host").unwrap_or_default();
    let name = |host: &str| {
        host.parse::<Authority>()
            .ok()
            .map(|own| own.host().trim_matches(['[', ']']).to_ascii_lowercase())
    };
    // Another site could point a name of its own at this address, and so count as the same origin.
    let is_ours = |own: String| {
        own == "localhost"
            || own.parse::<IpAddr>().is_ok()
            || public_host.and_then(name) == Some(own)
    };
    if !name(host).is_some_and(is_ours) {
        return Err(Refusal::Forbidden(
            "the study is not served under this name; set public_url in study.toml",
        ));
    }
    let is_own_origin = |origin: &str| {
        origin.split_once("://").is_some_and(|(_, own)| own == host || Some(own) == public_host)
    };
    let is_same_site = match header("sec-fetch-site") {
        Some(site) => ["same-origin", "none"].contains(&site),
        None => header("origin").is_none_or(is_own_origin),
    };
    // A link from elsewhere may lead to the pages, which hold nothing.
    if is_same_site || !path.starts_with("/api") {
        Ok(())
    } else {
        Err(Refusal::Forbidden("requests from other sites are refused"))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self {
            Self::Invalid(_) => StatusCode::BAD_REQUEST,
            Self::Unknown => StatusCode::UNAUTHORIZED,
            Self::Forbidden(_) => StatusCode::FORBIDDEN,
            Self::Conflict => StatusCode::CONFLICT,
            Self::Gone => StatusCode::GONE,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooFast => StatusCode::TOO_MANY_REQUESTS,
            Self::Storage(_) => StatusCode::INSUFFICIENT_STORAGE,
        };
        (status, Json(serde_json::json!({ "error": self.to_string() }))).into_response()
    }
}
