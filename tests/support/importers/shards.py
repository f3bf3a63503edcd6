"""Small S2ORC shards."""

import json


def record(number, text="In this paper we count owls. We follow Lee (1999).", **more):
    body = [{"section": "Introduction", "text": text}] if text else []
    return {"paper_id": number, "title": f"Owls {number}", "body_text": body, **more}


def shard(records):
    return "".join(json.dumps(each) + "\n" for each in records).encode()
