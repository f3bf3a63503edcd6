"""The names that people and other programs give to the columns that we read."""

# In each, the first name that the table has is taken; the order of the entries matters likewise.
LABELLING = {
    "item": ("item_id", "unit", "unit_id", "instance_id", "id"),
    "document": ("document_id", "doc", "doc_id", "paper", "paper_id"),
    "text": ("sentence_text", "sentence"),
    "annotator": ("annotator_id", "coder", "rater", "worker", "worker_id", "user", "user_id"),
    "label": ("labels", "category", "class", "code", "rating", "annotation", "zone", "function"),
    "round": (),
    "blind": (),
    "how": (),
    "note": ("notes", "comment", "comments"),
    "section": ("section_name", "section_title"),
    "paragraph": (),
    "citation": ("citation_text",),
    "start": (),
    "end": (),
    "reference": (),
    "evidence": (),
}

RATINGS = LABELLING | {"item": (*LABELLING["item"], "sentence_id", "subject", "task", "case")}

PAPERS = LABELLING | {
    "item": ("item_id", "unit", "unit_id"),  # a bare `id` usually numbers the rows
    "sentence": ("sentence_id",),
    "before": (),
    "after": (),
    "kind": (),
    "self": (),
    "reference_text": (),
    "evidence_item": (),
    "evidence_start": (),
    "evidence_end": (),
    "basis": (),
    "title": (),
    "authors": (),
    "year": (),
}
