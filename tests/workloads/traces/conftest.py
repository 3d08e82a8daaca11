import pytest


@pytest.fixture
def write(tmp_path):
    """`write(name, text)` makes a file where the program runs, and returns its name."""

    def put(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    return put
