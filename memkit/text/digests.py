"""Short digests. Refs and tombstones are made of them, so they are the same in every release."""

_DIGEST_BYTES = 6


def digest(text: str) -> str:
    """Twelve hex digits that stand for this text."""
    return digest_bytes(text.encode("utf-8", "replace"))


def digest_bytes(data: bytes) -> str:
    import hashlib  # it loads OpenSSL, which the prompt and tool hooks seldom need

    return hashlib.blake2b(data, digest_size=_DIGEST_BYTES).hexdigest()


def note_tombstone(id: str) -> str:
    """The key by which the journal remembers that a note was forgotten, without holding its id."""
    return digest(f"note {id}")
