import subprocess
import sys

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
    "unsupported_method",
)


def test_schemathesis_finds_no_fault(locked, token, tmp_path):
    """Much that the schema allows is rightly refused, such as a polygon that crosses itself."""
    # This server's broker is gone, so what it hands to the news worker rightly gets 503.
    (tmp_path / "schemathesis.toml").write_text(
        '[[operations]]\ninclude-path-regex = "^/v1/news/(recommend|stories|impressions)$"\n'
        'checks.not_a_server_error.expected-statuses = ["4xx", 503]\n'
    )
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{locked.url}/openapi.json"]
    options = [
        "--checks",
        ",".join(CHECKS),
        "--phases",
        "coverage,fuzzing",
        "--max-examples",
        "12",
        "--seed",
        "1",
    ]
    ran = subprocess.run(
        [*command, *options, "--header", f"Authorization: Bearer {token.encode().decode('latin-1')}"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    operations = sum(map(len, locked.get("/openapi.json")["paths"].values()))
    assert f"Tested: {operations}\n" in ran.stdout
    assert 'task="http.duplicates"' in locked.client.get("/metrics").text  # so it got past the guard
