//! Reads one HTTP request, and takes it only if it is a post of the extension's.

use std::io::{self, BufRead, BufReader, Read};

use super::task::Task;
use crate::base::text;
use crate::base::units::{MIB, show_bytes};

/// The limit is generous because the browser sends along the cookies that other programs have set
/// for `localhost`.
const LARGEST_HEAD: u64 = 64 * 1024;
const MOST_HEADERS: usize = 100;
const LARGEST_BODY: u64 = 16 * MIB;
const OWN_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

pub(super) struct Refusal {
    pub status: &'static str,
    pub cause: String,
}

fn refuse<T>(status: &'static str, cause: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal { status, cause: cause.into() })
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
                Self { status: "408 Request Timeout", cause: "it came too slowly".into() }
            }
            _ => Self { status: "400 Bad Request", cause: "it broke off".into() },
        }
    }
}

pub(super) fn read(client: impl Read) -> Result<Task, Refusal> {
    let mut client = BufReader::new(client);
    let length = body_length(&read_head(&mut client)?)?;
    let mut body = Vec::new();
    if (client.take(length).read_to_end(&mut body)? as u64) < length {
        return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
    }
    serde_json::from_slice(&body).or_else(|error| {
        let error = text::brief(error.to_string(), 200);
        refuse("400 Bad Request", format!("it is no problem of Competitive Companion's: {error}"))
    })
}

fn read_head(client: impl BufRead) -> Result<Vec<u8>, Refusal> {
    let (mut client, mut head) = (client.take(LARGEST_HEAD), Vec::new());
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        match client.read_until(b'\n', &mut head)? {
            0 if client.limit() == 0 => {
                let cause = format!("its headers are larger than {}", show_bytes(LARGEST_HEAD));
                return refuse("431 Request Header Fields Too Large", cause);
            }
            0 => return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
            _ => {}
        }
    }
    Ok(head)
}

/// Checks that a request comes from the extension, and returns the length of its body. Any page
/// that is open in the browser can send requests here, but three things give it away: the browser
/// names the page in `Origin`, puts the page's domain in `Host` even if that leads to this machine,
/// and lets the page send JSON only with a consent that the judge never gives.
fn body_length(head: &[u8]) -> Result<u64, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(head).is_ok_and(|status| status.is_complete()) {
        return refuse("400 Bad Request", "it isn't HTTP");
    }
    let values = |name: &str| -> Vec<String> {
        let named = request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase()).collect()
    };
    let is_extension =
        |origin: &str| EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme));
    if let Some(origin) = values("origin").iter().find(|origin| !is_extension(origin)) {
        let cause = format!("it comes from a web page ({})", text::brief(origin, 100));
        return refuse("403 Forbidden", cause);
    }
    if !matches!(&values("host")[..], [host] if is_own_host(host)) {
        return refuse("403 Forbidden", "it isn't addressed to localhost");
    }
    if request.method != Some("POST") {
        return refuse("405 Method Not Allowed", "the judge takes only posts here");
    }
    let is_json = |ty: &str| ty.split(';').next().map(str::trim) == Some("application/json");
    if !matches!(&values("content-type")[..], [ty] if is_json(ty)) {
        return refuse("415 Unsupported Media Type", "its Content-Type isn't application/json");
    }
    let length = match &values("content-length")[..] {
        [length] if values("transfer-encoding").is_empty() => length.parse().ok(),
        _ => None,
    };
    match length {
        None => refuse("411 Length Required", "it doesn't state its length"),
        Some(length @ ..=LARGEST_BODY) => Ok(length),
        Some(_) => refuse(
            "413 Content Too Large",
            format!("it is larger than {}", show_bytes(LARGEST_BODY)),
        ),
    }
}

fn is_own_host(host: &str) -> bool {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    OWN_HOSTS.contains(&with_port.map_or(host, |(name, _)| name))
}
