"""The main job from end to end, in an empty folder, with only the installed command and HTTP.

It needs nothing but the product's own dependencies, so that it runs wherever the product does.
"""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.request
import zipfile
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import psutil
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

SCRIPT = shutil.which("annotator", path=Path(sys.executable).parent)
COMMAND = [SCRIPT] if SCRIPT else [sys.executable, "-m", "annotator"]
PAPER = "robins-and-lamps"
SAMPLE = str(files("annotator") / "samples" / f"{PAPER}.md")
NOTE = "Größe, κ and 語 are in no single code page"
PRINTED = [
    "We counted the robins that sang under the street lamps of one town.",
    "Earlier counts were made by day, and missed them (Okafor, 2011).",
    "Our own counts were made at night, in every week of one winter.",
    "More birds sang under the white lamps than under the amber ones.",
]
# Windows takes these for devices, or cannot store them as they are.
AWKWARD_NAMES = ["con.txt", "aux/nul.txt", "Okafor et al./why?.txt"]
AWKWARD_FOLDER = "100% %OS% & (Zoe's)" + ("" if sys.getfilesystemencoding() == "ascii" else " é語")
PAGES = ["/", "/papers", "/people", "/plan", "/schemes/zones", "/exports", "/backups", "/health"]


def annotator(*words, project="study"):
    line = [*COMMAND, "-C", project, *words]
    output = subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout
    return output.decode(errors="replace")  # on Windows, messages are in the system's code page


def wait_for(condition):
    deadline = time.monotonic() + 500
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.5)
    return value


def fetch(url, token="", data=None, kind="application/json"):
    """The address at which the request ended, and the reply."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": kind}
    request = urllib.request.Request(url, data, headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return reply.url, reply.read().decode()


def make_pdf(lines):
    text = " ".join(f"({line}) '" for line in lines)
    page = f"BT /F 18 Tf 72 740 Td (Robins at night) Tj /F 11 Tf 0 -30 Td 14 TL {text} ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R "
        "/Resources << /Font << /F 5 0 R >> >> >>",
        f"<< /Length {len(page)} >>\nstream\n{page}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman >>",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + trailer).encode("ascii")


@contextmanager
def serving(project):
    """Gives the server's address. Its children must end with it."""
    line = [*COMMAND, "-C", project, "serve", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline()).group()
            family = psutil.Process(server.pid).children(recursive=True)
        finally:
            server.terminate()
    assert len(family) >= 2, family
    wait_for(lambda: not any(map(is_alive, family)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def add_person(name, *options):
    annotator("user", "add", name, *options)
    return annotator("user", "token", name).strip()


def label(address, token, zones):
    operations = [
        {"id": str(number), "unit": f"{PAPER}/s{number}", "scheme": "zones", "label": zone}
        | {"note": NOTE}
        for number, zone in enumerate(zones, 1)
    ]
    body = json.dumps({"operations": operations}).encode()
    reply = json.loads(fetch(f"{address}/api/v1/labels", token, body)[1])
    assert {result["status"] for result in reply["results"]} == {"saved"}, reply


def run_job(address, token, path, form):
    """Send a form, and wait until the job runner has done what it asks."""
    boundary, body = encode_multipart(form)
    page, _ = fetch(address + path, token, body, f"multipart/form-data; boundary={boundary}")

    def ended():
        job = json.loads(fetch(f"{address}/api/v1/jobs/{page.rpartition('/')[2]}", token)[1])
        assert job["state"] != "failed", job
        return job["state"] == "done"

    wait_for(ended)


def upload(address, token):
    """Each awkward name, once by itself and once in an archive."""
    archive, loose = io.BytesIO(), []
    with zipfile.ZipFile(archive, "w") as packing:
        for number, name in enumerate(AWKWARD_NAMES):
            packing.writestr(name.replace(".txt", ".md"), f"Wrens nest in hedge {number}.")
            loose.append(FileStorage(io.BytesIO(b"Wrens nest in wall %d." % number), name))
    packed = FileStorage(io.BytesIO(archive.getvalue()), "prn.zip")
    run_job(address, token, "/imports", {"files": [*loose, packed]})


def search(words):
    return annotator("search", words, "--scheme", "zones", "--json")


def gold(project):
    annotator("export", "--scheme", "zones", "--format", "jsonl", "-o", "g.jsonl", project=project)
    return [json.loads(line)["label"] for line in Path("g.jsonl").read_text("utf-8").splitlines()]


def double_click(folder, token):
    """Open it twice by its own file, admit the network and shut it out, and stop it."""
    browser = Path("browser.cmd").resolve()
    browser.write_text("@exit 0\r\n" if os.name == "nt" else "#!/bin/sh\n", "ascii")
    browser.chmod(0o755)
    (folder / "config.toml").write_text("[server]\nport = 0\n", "ascii")
    line = 'cmd /c "Annotator for Windows.cmd"' if os.name == "nt" else ["./Annotator for Linux.sh"]
    options = {"cwd": folder, "env": os.environ | {"BROWSER": str(browser)}}
    options |= {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "errors": "replace"}
    server = subprocess.Popen(line, **options)
    try:
        address = re.search(r"http://[^/\s]+", next(x for x in server.stdout if "go to" in x))[0]
        again = subprocess.run(line, check=True, **options).stdout
        assert f"go to {address}" in again and "any key" not in again, again
        for admit, said in ((b"yes", "Shut the network out"), (b"no", "Admit the local")):
            form = "application/x-www-form-urlencoded"
            assert said in fetch(f"{address}/server/network", token, b"admit=" + admit, form)[1]
        assert "has stopped" in fetch(f"{address}/server/stop", token, b"")[1]
        assert server.wait() == 0
    finally:
        server.kill()


def has_learnt():
    findings = json.loads(annotator("doctor", "--json"))["findings"]
    return any(each["text"].startswith("zones: up to date") for each in findings)


subprocess.run([*COMMAND, "init", "study"], check=True)
Path("printed.pdf").write_bytes(make_pdf(PRINTED))
annotator("import", SAMPLE, "printed.pdf")
lead = add_person("lead", "--role", "lead")
first, second = add_person("first"), add_person("second")
for name in ("first", "second"):
    annotator("assign", PAPER, "--to", name, "--scheme", "zones", "--blind")

with serving("study") as address:
    login = fetch(f"{address}/login")[1]
    assert "Log in" in login
    assert "--accent" in fetch(address + re.findall(r'"(/static/[^"]+base.css)"', login)[0])[1]
    label(address, first, ["OWN", "OWN", "AIM", "AIM"])
    label(address, second, ["OWN", "OWN", "AIM", "OWN"])
    upload(address, lead)
    assert "Log out" in fetch(f"{address}/", first)[1]
    for page in PAGES:
        assert fetch(address + page, lead)[0].startswith(address + page.rstrip("/"))
    run_job(address, lead, "/backups", {})
    wait_for(has_learnt)
    annotator("backup", "study.zip")

assert PRINTED[1] in search("missed")
assert len(set(re.findall(r"Wrens nest in \w+ \d", search("wrens")))) == 2 * len(AWKWARD_NAMES)
# Observed agreement is 3/4 and chance agreement (5/8)² + (3/8)², which makes kappa 7/15.
report = json.loads(annotator("agreement", "--scheme", "zones", "--json"))
assert abs(report["fleiss_kappa"]["value"] - 7 / 15) < 1e-9, report
annotator("train")
[predicted] = json.loads(annotator("predict", SAMPLE, "--json"))
assert all(unit["label"] for unit in predicted["sentences"] + predicted["citations"])
assert gold("study") == ["OWN", "OWN", "AIM"]
annotator("export", "--scheme", "zones", "--what", "labels", "--format", "csv", "-o", "all.csv")
assert Path("all.csv").read_text("utf-8").count(NOTE) == 8
annotator("release", "new", "v1", "-o", "v1.zip")
assert any(name.endswith("README.md") for name in zipfile.ZipFile("v1.zip").namelist())
annotator("restore", "study.zip", "again")
annotator("doctor", project="again")
assert gold("again") == ["OWN", "OWN", "AIM"]
double_click(Path("again").rename(AWKWARD_FOLDER), lead)
print("The main job works.")
