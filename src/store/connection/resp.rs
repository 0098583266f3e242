//! Reads one reply in RESP2, the protocol that every connection asks for.
//!
//! The `redis` crate's parser can resume at any byte, and for that takes a quarter of the time of a
//! large scan. A blocking socket needs no such thing, so the crate is left only the error replies.

use std::io::{self, BufRead, Read};

use redis::{ErrorKind, RedisError, RedisResult, Value};

/// No reply of Redis comes near these limits. They keep another kind of server from doing harm.
const LONGEST_LINE: u64 = 1 << 20;
const DEEPEST: usize = 32;
/// A length is trusted with no more memory than this until its bytes arrive.
const TRUSTED_BYTES: usize = 8 << 20;

fn malformed() -> RedisError {
    (ErrorKind::Parse, "the reply is not in Redis's protocol").into()
}

fn cut_off() -> RedisError {
    io::Error::from(io::ErrorKind::UnexpectedEof).into()
}

pub(super) struct Replies<R> {
    pub input: R,
    line: Vec<u8>,
}

impl<R: BufRead> Replies<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            input,
            line: Vec::new(),
        }
    }

    pub(super) fn read(&mut self) -> RedisResult<Value> {
        self.value(0)
    }

    fn value(&mut self, depth: usize) -> RedisResult<Value> {
        let mut kind = [0];
        self.input.read_exact(&mut kind)?;
        Ok(match kind[0] {
            b'$' => match usize::try_from(self.integer()?) {
                Ok(length) => Value::BulkString(self.bytes(length)?),
                Err(_) => Value::Nil,
            },
            b'*' if depth < DEEPEST => match usize::try_from(self.integer()?) {
                Ok(length) => Value::Array(self.items(length, depth + 1)?),
                Err(_) => Value::Nil,
            },
            b':' => Value::Int(self.integer()?),
            b'+' => match self.line()? {
                b"OK" => Value::Okay,
                text => Value::SimpleString(String::from_utf8_lossy(text).into_owned()),
            },
            b'-' => {
                let text = String::from_utf8_lossy(self.line()?);
                redis::parse_redis_value(format!("-{text}\r\n").as_bytes())?
            }
            _ => return Err(malformed()),
        })
    }

    fn line(&mut self) -> RedisResult<&[u8]> {
        self.line.clear();
        let mut input = self.input.by_ref().take(LONGEST_LINE);
        input.read_until(b'\n', &mut self.line)?;
        if input.limit() > 0 && !self.line.ends_with(b"\n") {
            return Err(cut_off());
        }
        self.line.strip_suffix(b"\r\n").ok_or_else(malformed)
    }

    fn integer(&mut self) -> RedisResult<i64> {
        let digits = str::from_utf8(self.line()?).map_err(|_| malformed())?;
        digits.parse().map_err(|_| malformed())
    }

    fn bytes(&mut self, length: usize) -> RedisResult<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(TRUSTED_BYTES));
        while bytes.len() < length {
            let start = bytes.len();
            bytes.resize(length.min(start + TRUSTED_BYTES), 0);
            self.input.read_exact(&mut bytes[start..])?;
        }
        let mut end = [0; 2];
        self.input.read_exact(&mut end)?;
        if end != *b"\r\n" {
            return Err(malformed());
        }
        Ok(bytes)
    }

    fn items(&mut self, length: usize, depth: usize) -> RedisResult<Vec<Value>> {
        let mut items = Vec::with_capacity(length.min(TRUSTED_BYTES / size_of::<Value>()));
        for _ in 0..length {
            items.push(self.value(depth)?);
        }
        Ok(items)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPLIES: [&[u8]; 9] = [
        b"+OK\r\n",
        b"+none\r\n",
        b":-12\r\n",
        b"$-1\r\n",
        b"*-1\r\n",
        b"$0\r\n\r\n",
        b"$4\r\n\xff\r\n\0\r\n",
        b"-MOVED 12 10.0.0.1:7000\r\n",
        b"*3\r\n*0\r\n*2\r\n$1\r\na\r\n:1\r\n-NOPERM no\r\n",
    ];

    #[test]
    fn replies_are_read_as_the_redis_crate_reads_them_however_they_arrive() {
        let all = REPLIES.concat();
        for at_once in 1..=all.len() {
            let mut replies = Replies::new(io::BufReader::with_capacity(at_once, &all[..]));
            for reply in REPLIES {
                assert_eq!(replies.read(), redis::parse_redis_value(reply));
            }
        }
    }

    #[test]
    fn a_reply_that_is_cut_off_is_a_broken_connection_and_never_a_value() {
        for reply in REPLIES {
            for end in 0..reply.len() {
                let error = Replies::new(&reply[..end]).read().unwrap_err();
                assert!(error.is_io_error(), "{:?}", &reply[..end]);
            }
        }
        let boast = b"$9000000000000000000\r\nx";
        assert!(Replies::new(&boast[..]).read().unwrap_err().is_io_error());
    }

    #[test]
    fn another_protocol_is_told_from_a_broken_connection() {
        let (deep, long) = (b"*1\r\n".repeat(100), b"+".repeat(2 << 20));
        for reply in [&b"HTTP/1.1"[..], b":x\r\n", b"$1\r\nabc", &deep, &long] {
            assert!(!Replies::new(reply).read().unwrap_err().is_io_error());
        }
    }
}
