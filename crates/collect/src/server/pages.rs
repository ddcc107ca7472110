use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../pages/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded![
    "index.html",
    "researcher.html",
    "style.css",
    "api.js",
    "calendar.js",
    "capture.js",
    "dom.js",
    "join.js",
    "main.js",
    "outbox.js",
    "researcher.js",
    "session.js",
    "typing.js",
    "words.js",
    "games/countries.js",
    "games/flags.js",
    "games/fruit.js",
    "games/gear.js",
    "games/play.js",
    "games/puzzle.js",
    "games/shapes.js",
];

pub(super) async fn page(uri: Uri) -> Response {
    let name = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        "researcher" => "researcher.html",
        name => name,
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    let file = FILES.iter().find(|(own, _)| *own == name);
    file.map_or(StatusCode::NOT_FOUND.into_response(), |&(_, content)| {
        ([(CONTENT_TYPE, kind)], content).into_response()
    })
}
