//! Opens the byte stream to a server.
//!
//! A signal, or a stop and a resume, interrupts a read that has a timeout. The `redis` crate's own
//! connection then throws the reply away, so this is a stream that reads on.

use std::io::{self, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, StreamOwned};

use super::Address;

pub(super) trait Socket: Read + Write + Send {}

impl<S: Read + Write + Send> Socket for S {}

struct Uninterrupted<S>(S);

fn uninterrupted<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}

impl<S: Read> Read for Uninterrupted<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        uninterrupted(|| self.0.read(buffer))
    }
}

impl<S: Write> Write for Uninterrupted<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        uninterrupted(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) fn open(
    address: &Address,
    tls: Option<(ClientConfig, ServerName<'static>)>,
    timeout: Duration,
) -> io::Result<Box<dyn Socket>> {
    match address {
        Address::Tcp(host, port) => {
            let stream = Uninterrupted(tcp(host, *port, timeout)?);
            let Some((config, name)) = tls else {
                return Ok(Box::new(stream));
            };

            let session =
                ClientConnection::new(Arc::new(config), name).map_err(io::Error::other)?;
            Ok(Box::new(StreamOwned::new(session, stream)))
        }
        #[cfg(unix)]
        Address::Unix(path) => {
            let stream = std::os::unix::net::UnixStream::connect(path)?;
            stream.set_read_timeout(Some(timeout))?;
            stream.set_write_timeout(Some(timeout))?;
            Ok(Box::new(Uninterrupted(stream)))
        }
        #[cfg(not(unix))]
        Address::Unix(_) => Err(io::ErrorKind::Unsupported.into()),
    }
}

fn tcp(host: &str, port: u16, timeout: Duration) -> io::Result<TcpStream> {
    let mut stream = Err(io::Error::other("the name has no address"));
    for address in (host, port).to_socket_addrs()? {
        stream = stream.or_else(|_| TcpStream::connect_timeout(&address, timeout));
    }
    let stream = stream?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(timeout))?;
    stream.set_write_timeout(Some(timeout))?;
    Ok(stream)
}
