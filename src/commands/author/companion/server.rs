//! Listens on the loopback addresses, with a thread for each client so that a slow one holds up no other.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::request;
use super::task::Task;
use crate::base::{Error, Result};

/// How long a client may take to send its whole request.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_CLIENTS: usize = 32;

/// A problem with the client that waits for an answer, or why a request was refused.
type Post = std::result::Result<(Task, Client), String>;

pub(super) struct Server {
    pub port: u16,
    pub posts: Receiver<Post>,
}

pub(super) struct Client {
    stream: TcpStream,
    deadline: Instant,
}

impl Server {
    /// Listens on the first of these ports that is free.
    pub(super) fn start(ports: &[u16]) -> Result<Self> {
        let mut failure = io::ErrorKind::AddrInUse.into();
        let bound = ports.iter().find_map(|port| bind(*port).map_err(|error| failure = error).ok());
        let (port, listeners) = bound.ok_or_else(|| {
            let ports: Vec<String> = ports.iter().map(u16::to_string).collect();
            Error::new(
                format!("can't listen on port {}: {failure}", ports.join(", ")),
                "close the program that has it, or give --listen another port and add that in the extension's options",
            )
        })?;
        let (sender, posts) = mpsc::sync_channel(0);
        for listener in listeners {
            let sender = sender.clone();
            thread::Builder::new()
                .spawn(move || accept(&listener, &sender))
                .map_err(|error| Error::io("start a thread", &error))?;
        }
        Ok(Self { port, posts })
    }
}

/// Binds both the IPv4 and the IPv6 loopback address, because a browser may take `localhost` for
/// either.
fn bind(port: u16) -> io::Result<(u16, Vec<TcpListener>)> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let port = first.local_addr()?.port();
    match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        Ok(second) => Ok((port, vec![first, second])),
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(error),
        // The machine has no IPv6.
        Err(_) => Ok((port, vec![first])),
    }
}

fn accept(listener: &TcpListener, posts: &SyncSender<Post>) {
    let clients = Arc::new(AtomicUsize::new(0));
    loop {
        // Further clients wait in the system's queue, and so does one that couldn't be accepted.
        let has_room = clients.load(Ordering::Relaxed) < MOST_CLIENTS;
        let Some(Ok((stream, _))) = has_room.then(|| listener.accept()) else {
            thread::sleep(Duration::from_millis(20));
            continue;
        };
        let (posts, count) = (posts.clone(), Arc::clone(&clients));
        clients.fetch_add(1, Ordering::Relaxed);
        let started = thread::Builder::new().spawn(move || {
            serve(Client { stream, deadline: Instant::now() + REQUEST_TIMEOUT }, &posts);
            count.fetch_sub(1, Ordering::Relaxed);
        });
        if started.is_err() {
            clients.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

/// A failure to send to `posts` is ignored, because it happens only once the judge has all the
/// problems that it waited for.
fn serve(mut client: Client, posts: &SyncSender<Post>) {
    // Browsers open spare connections, and send nothing on them.
    let _ = client.stream.set_read_timeout(Some(REQUEST_TIMEOUT));
    if !client.stream.peek(&mut [0]).is_ok_and(|count| count > 0) {
        return;
    }
    match request::read(&mut client) {
        Ok(task) => drop(posts.send(Ok((task, client)))),
        Err(refusal) => {
            let _ = posts.send(Err(refusal.cause.clone()));
            client.send(refusal.status, &refusal.cause);
            // To close with bytes unread would reset the connection before the client has its answer.
            let _ = io::copy(&mut client, &mut io::sink());
        }
    }
}

impl Client {
    pub(super) fn answer(mut self, is_written: bool) {
        match is_written {
            true => self.send("200 OK", "written"),
            false => self.send("500 Internal Server Error", "the judge couldn't write the files"),
        }
    }

    /// An answer is too short to block, and a client that has left needs none.
    fn send(&mut self, status: &str, text: &str) {
        let answer = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{text}\n",
            text.len() + 1
        );
        let _ = self.stream.write_all(answer.as_bytes());
        let _ = self.stream.shutdown(Shutdown::Write);
    }
}

impl Read for Client {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taken_port_is_passed_over_and_only_loopback_is_bound() {
        let (taken, listeners) = bind(0).unwrap();
        assert!(listeners.iter().all(|listener| listener.local_addr().unwrap().ip().is_loopback()));
        assert_ne!(Server::start(&[taken, 0, 0]).unwrap().port, taken);
    }

    #[test]
    fn a_client_that_stalls_is_given_up() {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let mut sender = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        sender.write_all(b"POST / HT").unwrap();
        let deadline = Instant::now() + Duration::from_millis(50);
        let mut client = Client { stream: listener.accept().unwrap().0, deadline };
        assert_eq!(request::read(&mut client).err().unwrap().status, "408 Request Timeout");
    }
}
