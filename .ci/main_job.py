"""The main job from end to end, with only the installed command and the HTTP API."""

import json
import re
import subprocess
import sys
import urllib.request
from importlib.resources import files
from pathlib import Path

COMMAND = [str(Path(sys.executable).with_name("annotator")), "-C", "study"]
PAPER = "robins-and-lamps"
NOTE = "Größe, κ and 語 are in no single code page"


def annotator(*words):
    return subprocess.run(
        [*COMMAND, *words], check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def fetch(url, token="", body=None):
    data = body and json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Authorization": f"Bearer {token}"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return reply.read().decode()


def label(address, name, zones):
    annotator("user", "add", name)
    annotator("assign", PAPER, "--to", name, "--scheme", "zones", "--blind")
    operations = [
        {"id": str(number), "unit": f"{PAPER}/s{number}", "scheme": "zones", "label": zone}
        | {"note": NOTE}
        for number, zone in enumerate(zones, 1)
    ]
    token = annotator("user", "token", name).strip()
    reply = json.loads(fetch(f"{address}/api/v1/labels", token, {"operations": operations}))
    assert {result["status"] for result in reply["results"]} == {"saved"}, reply


subprocess.run([COMMAND[0], "init", "study"], check=True)
sample = str(files("annotator") / "samples" / f"{PAPER}.md")
annotator("import", sample)
with subprocess.Popen(
    [*COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE, encoding="utf-8"
) as server:
    try:
        address = re.search(r"http://\S+", server.stdout.readline()).group()
        assert "Log in" in fetch(f"{address}/login")
        style = re.findall(r'"(/static/[^"]+base.css)"', fetch(f"{address}/login"))[0]
        assert "--accent" in fetch(address + style)
        label(address, "first", ["OWN", "OWN", "AIM", "AIM"])
        label(address, "second", ["OWN", "OWN", "AIM", "OWN"])
    finally:
        server.terminate()

# Observed agreement is 3/4 and chance agreement (5/8)² + (3/8)², which makes kappa 7/15.
report = json.loads(annotator("agreement", "--scheme", "zones", "--json"))
assert abs(report["fleiss_kappa"]["value"] - 7 / 15) < 1e-9, report
annotator("train")
[predicted] = json.loads(annotator("predict", sample, "--json"))
assert all(unit["label"] for unit in predicted["sentences"] + predicted["citations"])
annotator("export", "--scheme", "zones", "--format", "jsonl", "-o", "gold.jsonl")
gold = [json.loads(line)["label"] for line in Path("gold.jsonl").read_text("utf-8").splitlines()]
assert gold == ["OWN", "OWN", "AIM"], gold
annotator("export", "--scheme", "zones", "--what", "labels", "--format", "csv", "-o", "all.csv")
assert Path("all.csv").read_text("utf-8").count(NOTE) == 8
annotator("backup", "study.zip")
annotator("restore", "study.zip", "again")
subprocess.run([COMMAND[0], "-C", "again", "doctor"], check=True, stdout=subprocess.DEVNULL)
print("The main job works.")
