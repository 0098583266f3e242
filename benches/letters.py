"""Numbered dead letters, shaped as the SDKs write them, and what a redrive must make of them."""

import struct


def uuid(kind: int, n: int) -> bytes:
    return b"%08x-21e0-4206-85b6-%012x" % (n * 2654435761 % 2**32, n * 8 + kind)


def eggai(n: int, dead: bool, padding: bytes = b"") -> bytes:
    headers = b"\x00\x02\x00\x0ecorrelation_id\x00\x24%b\x00\x0ccontent-type\x00\x10application/json"
    headers %= uuid(1, n)
    body = b'{"type":"order.created","data":{"order_id":"A-%d%b","qty":2}' % (n, padding)
    if dead:
        body += b',"_retry_count":"0"'
    body += b',"_original_message_id":"%d-0"' % (1_700_000_000_000 + n)
    if dead:
        at = b"2023-11-14T22:%02d:%02d.%03d+00:00" % (n // 60_000 % 60, n // 1000 % 60, n % 1000)
        body += b',"_dlq_source":"eggai.orders","_dlq_handler":"shop-charge-1","_dlq_at":"%b"' % at
        body += b',"_dlq_reason":"max_retries","_dlq_retries":"2"'
    return b"\x89BIN\r\n\x1a\n" + struct.pack(">HII", 1, 18, 18 + len(headers)) + headers + body + b"}"


def babelqueue(n: int, dead: bool, padding: bytes = b"") -> bytes:
    """Even messages die as `failed`, and odd ones as `unknown_urn`."""
    envelope = (
        b'{"job":"urn:babel:orders:created","trace_id":"%b","data":{"order_id":"A-%d%b","amount":99.9},'
        b'"meta":{"id":"%b","queue":"orders","lang":"python","schema_version":1,"created_at":1700000000000},'
    ) % (uuid(2, n), n, padding, uuid(3, n))
    if not dead:
        return envelope + b'"attempts":0}'
    return envelope + (
        b'"attempts":3,"dead_letter":{"reason":"%b","error":"payment gateway timeout","exception":'
        b'"PaymentError","failed_at":%d,"original_queue":"orders","attempts":3,"lang":"python"}}'
    ) % (b"unknown_urn" if n % 2 else b"failed", 1_700_000_009_000 + n)


def entry_id(n: int) -> str:
    return f"{1_700_000_009_000 + n}-0"
