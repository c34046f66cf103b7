from rbmt.study import fingerprint


def test_only_modules_that_the_code_reaches_change_its_digest(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprint, "PACKAGE", tmp_path)
    (tmp_path / "near.py").write_text("def f():\n    from rbmt.far import value")
    (tmp_path / "far.py").write_text("import rbmt.near\nvalue = 1")
    before = fingerprint.of_code("from rbmt import near")
    (tmp_path / "unrelated.py").write_text("value = 1")
    assert fingerprint.of_code("from rbmt import near") == before
    (tmp_path / "far.py").write_text("import rbmt.near\nvalue = 2")
    assert fingerprint.of_code("from rbmt import near") != before
