//! Serving a study over HTTP.

mod api;
mod guard;
mod pages;
mod rate;

use std::collections::HashMap;
use std::fs::File;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::serve::ListenerExt;
use rate::Allowance;

use crate::config::Config;
use crate::writer::Writer;
use crate::{Error, Study, secrets};

/// The largest request, in bytes.
const LARGEST_BODY: usize = 256 << 10;
/// How many connections may wait to be accepted. The usual 128 resets some of a class that starts together.
const BACKLOG: i32 = 4096;

/// A study that has its port, and is ready to be served.
pub struct Server {
    listener: TcpListener,
    place: SocketAddr,
    secret: String,
    shared: Arc<Shared>,
    _lock: File,
}

/// What all requests use.
struct Shared {
    study: Study,
    config: Config,
    writer: Writer,
    secret: secrets::Hash,
    /// Each participant's id and rate, by the hash of their token.
    people: Mutex<HashMap<secrets::Hash, (i64, Allowance)>>,
    joins: Mutex<Allowance>,
}

impl Server {
    /// Listens on `host`, by default loopback. The port is the study's own, which the first run picks
    /// unless `port` is given, since participants' links and unsent recordings depend on it.
    pub fn bind(study: &Study, host: Option<IpAddr>, port: Option<u16>) -> Result<Self, Error> {
        let (config, db) = (Config::read(&study.config())?, study.writing()?);
        let query = "SELECT secret, port FROM study";
        let (secret, stored): (String, Option<u16>) =
            db.query_row(query, [], |row| row.try_into()).map_err(|error| study.error(error))?;
        let wanted = SocketAddr::new(
            host.unwrap_or(Ipv4Addr::LOCALHOST.into()),
            port.or(stored).unwrap_or(0),
        );
        let listener = TcpListener::bind(wanted).map_err(|error| {
            let remedy = "Links and unsent recordings depend on this port, so stop what uses it; --port moves the study for good";
            Error::new(&study.folder, format!("cannot listen on {wanted}: {error}. {remedy}"))
        })?;
        socket2::SockRef::from(&listener).listen(BACKLOG).map_err(|error| study.error(error))?;
        let lock = File::create(study.folder.join(".lock")).map_err(|error| study.error(error))?;
        lock.try_lock()
            .map_err(|_| Error::new(&study.folder, "this study is being served already"))?;

        let place = listener.local_addr().map_err(|error| study.error(error))?;
        let people = || {
            db.execute("UPDATE study SET port = ?", [place.port()])?;
            for instruction in &config.phrase.instructions {
                db.execute(
                    "INSERT OR IGNORE INTO phrases VALUES (?, ?)",
                    [&instruction.name, &config.phrase.text],
                )?;
            }
            let mut query = db.prepare("SELECT token_hash, id FROM participants")?;
            query
                .query_map([], |row| Ok((row.get(0)?, (row.get(1)?, Allowance::PARTICIPANT))))?
                .collect::<Result<_, _>>()
        };
        let people = Mutex::new(people().map_err(|error| study.error(error))?);
        let (writer, joins) =
            (Writer::start(db).map_err(|error| study.error(error))?, Mutex::new(Allowance::JOINS));
        let shared = Shared {
            study: study.clone(),
            config,
            writer,
            secret: secrets::hash(&secret),
            people,
            joins,
        };
        Ok(Self { listener, place, secret, shared: shared.into(), _lock: lock })
    }

    /// The address of the page for joining, on this machine.
    pub fn address(&self) -> String {
        let host = if self.place.ip().is_unspecified() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            self.place.ip()
        };
        format!("http://{}/", SocketAddr::new(host, self.place.port()))
    }

    /// That of the researcher's page, with the study's secret.
    pub fn researchers_address(&self) -> String {
        format!("{}researcher#{}", self.address(), self.secret)
    }

    /// Where it listens.
    pub fn place(&self) -> SocketAddr {
        self.place
    }

    /// The address that `study.toml` says participants see.
    pub fn public_url(&self) -> Option<&str> {
        self.shared.config.public_url.as_deref()
    }

    /// Serves until the process ends, which it may at any moment without losing what was confirmed.
    pub fn run(self) -> Result<(), Error> {
        let guarded = axum::middleware::from_fn_with_state(self.shared.clone(), guard::guard);
        let routes = Router::new()
            .nest("/api", api::routes())
            .fallback(pages::page)
            .layer(DefaultBodyLimit::max(LARGEST_BODY));
        let (routes, folder) =
            (routes.layer(guarded).with_state(self.shared.clone()), &self.shared.study.folder);
        let serve = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await
        };
        tokio::runtime::Runtime::new()
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(|error| Error::new(folder, error))
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::TcpStream;
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_class_that_connects_at_once_waits_its_turn() {
        let folder = tempfile::tempdir().unwrap();
        let server =
            Server::bind(&Study::open_or_create(folder.path()).unwrap(), None, None).unwrap();
        let connect = |_| TcpStream::connect_timeout(&server.place, Duration::from_secs(5)).ok();
        assert_eq!(Vec::from_iter((0..500).map_while(connect)).len(), 500);
    }
}
