//! The requests that the pages make. A token or the secret comes as `Authorization: Bearer`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::rejection::JsonRejection;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{delete, get, post, put};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::{Allowance, Shared};
use crate::people::{self, Joining, Visit};
use crate::plan::Plan;
use crate::recording::Recording;
use crate::writer::Durability::{Scrubbed, Synced};
use crate::{Refusal, overview, secrets};

type Answer<T = Value> = Result<Json<T>, Refusal>;
type Body<T> = Result<Json<T>, JsonRejection>;

/// The participant whose token came with the request.
struct Person(i64);
/// The request came with the study's secret.
struct Researcher;

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/study", get(study))
        .route("/join", post(join))
        .route("/visit", post(visit))
        .route("/recordings/{id}", put(upload))
        .route("/me", delete(|State(shared), Person(person)| withdraw(shared, person)))
        .route("/participants", get(participants))
        .route(
            "/participants/{id}",
            delete(|State(shared), _: Researcher, Path(person)| withdraw(shared, person)),
        )
}

async fn study(State(shared): State<Arc<Shared>>) -> Json<Value> {
    let config = &shared.config;
    Json(
        json!({ "language": config.language, "title": config.title, "consent": config.consent, "sessions": config.sessions }),
    )
}

async fn join(State(shared): State<Arc<Shared>>, body: Body<Joining>) -> Answer {
    let (joining, token, own) = (parsed(body)?, secrets::token(), shared.clone());
    locked(&shared.joins).spend()?;
    let hash = secrets::hash(&token);
    let person = shared
        .writer
        .call(Synced, move |db| people::join(db, &own.config, &joining, &hash))
        .await?;
    locked(&shared.people).insert(hash, (person, Allowance::PARTICIPANT));
    Ok(Json(json!({ "token": token })))
}

async fn visit(
    State(shared): State<Arc<Shared>>,
    Person(person): Person,
    headers: HeaderMap,
    body: Body<Visit>,
) -> Answer<Plan> {
    let (visit, own) = (parsed(body)?, shared.clone());
    let agent = headers
        .get("user-agent")
        .and_then(|agent| agent.to_str().ok())
        .unwrap_or_default()
        .to_owned();
    let work = move |db: &_| {
        people::visit(db, person, &visit, &agent).and_then(|()| Plan::of(db, &own.config, person))
    };
    shared.writer.call(Synced, work).await.map(Json)
}

async fn upload(
    State(shared): State<Arc<Shared>>,
    Person(person): Person,
    Path(id): Path<String>,
    body: Body<Recording>,
) -> Answer {
    let recording = parsed(body)?.checked(id)?;
    shared.writer.call(Synced, move |db| recording.store(db, person)).await?;
    Ok(Json(json!({ "stored": true })))
}

/// The token works until the files are clean, so that a withdrawal that failed can be tried again.
async fn withdraw(shared: Arc<Shared>, person: i64) -> Answer {
    shared.writer.call(Scrubbed, move |db| people::withdraw(db, person)).await?;
    locked(&shared.people).retain(|_, (id, _)| *id != person);
    Ok(Json(json!({ "withdrawn": true })))
}

async fn participants(
    State(shared): State<Arc<Shared>>,
    _: Researcher,
) -> Answer<Vec<overview::Participant>> {
    let all =
        tokio::task::spawn_blocking(move || shared.study.reading(overview::participants)).await;
    all.ok()
        .and_then(Result::ok)
        .map(Json)
        .ok_or(Refusal::Storage("the study cannot be read".into()))
}

/// axum's own messages would quote what was sent.
fn parsed<T>(body: Body<T>) -> Result<T, Refusal> {
    body.map(|Json(own)| own).map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Refusal::TooLarge,
        _ => {
            Refusal::Invalid("the body is not JSON of the expected form, sent as application/json")
        }
    })
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Only hashes are compared, so the time that takes tells nothing of a token.
fn bearer(request: &Parts) -> Result<secrets::Hash, Refusal> {
    let token = request
        .headers
        .get("authorization")
        .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    token.map(secrets::hash).ok_or(Refusal::Unknown)
}

impl FromRequestParts<Arc<Shared>> for Person {
    type Rejection = Refusal;

    async fn from_request_parts(
        request: &mut Parts,
        shared: &Arc<Shared>,
    ) -> Result<Self, Refusal> {
        let mut people = locked(&shared.people);
        let (person, allowance) = people.get_mut(&bearer(request)?).ok_or(Refusal::Unknown)?;
        allowance.spend().map(|()| Self(*person))
    }
}

impl FromRequestParts<Arc<Shared>> for Researcher {
    type Rejection = Refusal;

    async fn from_request_parts(
        request: &mut Parts,
        shared: &Arc<Shared>,
    ) -> Result<Self, Refusal> {
        if bearer(request)? == shared.secret { Ok(Self) } else { Err(Refusal::Unknown) }
    }
}
