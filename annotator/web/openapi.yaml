# views/openapi.py adds the version, the error replies, and the schemas Operation, Edit and Prediction.
openapi: 3.1.0
info:
  title: Annotator
  description: >-
    Ids of units are the paper's id and a local one, as in smith2020/s12 or smith2020/c7.
    Offsets count Unicode code points from the start of a sentence.
tags:
  - {name: scripts, description: These stay as they are from one version to the next.}
  - {name: pages, description: "These serve the product's own pages, and may change."}
security:
  - token: []

paths:
  /health:
    get:
      tags: [scripts]
      operationId: health
      summary: Whether the server is up.
      security: []
      responses:
        "200":
          description: It serves.
          content: {application/json: {schema: {type: object, properties: {status: {const: ok}}}}}
        "503":
          description: The database was moved or replaced while it was served. Nothing is saved until a restart.
          content: {application/json: {schema: {type: object, properties: {error: {type: string}}}}}
  /api/v1/openapi.json:
    get:
      tags: [scripts]
      operationId: describe
      summary: This description.
      security: []
      responses:
        "200": {description: OpenAPI 3.1., content: {application/json: {schema: {type: object}}}}
  /api/v1/papers/{key}:
    get:
      tags: [scripts]
      operationId: getPaper
      summary: A paper, with the caller's own labels, and suggestions where they may see them.
      description: Getting suggestions counts as having seen them, for blind agreement.
      parameters:
        - {name: key, in: path, required: true, description: The paper's id., schema: {type: string}}
        - {name: scheme, in: query, description: "Without it, the paper alone.", schema: {type: string}}
      responses:
        "200":
          description: The paper.
          content: {application/json: {schema: {$ref: "#/components/schemas/Paper"}}}
  /api/v1/labels:
    post:
      tags: [scripts]
      operationId: saveLabels
      summary: Save labels. The reply comes after the commit.
      description: >-
        An operation is a unit's whole new state, and a null label clears it. Its id is unique for
        the caller, and a repeat gets the first answer again. `shown` is the suggestion that was on
        screen, and `shown_by` whose it was, as the paper's `shown_by` said. Left out, that is taken
        from what the paper shows now. With `base`, the version last seen, a stale operation is parked. One refused
        operation does not block the rest. With `hand_in`, the paper is handed in as soon as nothing
        in it is left to do, and for a day another such operation can still change it.
        With `hand_in` as "later" an operation can change it in that way, but does not hand it in;
        one with "only" then does that, and saves no label.
        Where a scheme allows several labels, `label` names them all, as in "Gap; Aim", or `labels`
        lists them. Evidence is its first passage, with any others in `more`. A passage's `label`
        says which of the unit's labels it is for, and without it the passage is for all.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [operations]
              properties:
                operations: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/Operation"}}
      responses:
        "200":
          description: An answer for each operation, in order.
          content:
            application/json:
              schema:
                type: object
                required: [results]
                properties:
                  results: {type: array, items: {$ref: "#/components/schemas/Answer"}}
  /api/v1/schemes/{scheme}/units:
    get:
      tags: [scripts]
      operationId: getUnits
      summary: For leads. The units in a scheme's scope, for a model to predict.
      description: A page holds whole papers, and about 1,000 units. It has nobody's labels.
      parameters:
        - {name: scheme, in: path, required: true, schema: {type: string}}
        - {name: after, in: query, description: The `next` of the page before., schema: {type: string}}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [labels, units, next]
                properties:
                  labels: {type: array, items: {type: string}, description: The scheme's.}
                  next: {type: [string, "null"], description: Null on the last page.}
                  units:
                    type: array
                    items:
                      type: object
                      required: [item, document, section, paragraph, text]
                      properties:
                        item: {type: string, description: The unit's id.}
                        document: {type: string}
                        section: {type: string}
                        paragraph: {type: integer}
                        text: {type: string, description: The sentence.}
                        citation: {type: string, description: "In a scheme for citations, as are start and end."}
                        start: {type: integer}
                        end: {type: integer}
  /api/v1/predictions:
    post:
      tags: [scripts]
      operationId: savePredictions
      summary: For leads. Store a named model's predictions, which are never labels.
      description: >-
        The model is made by its first prediction. One that is refused does not block the rest, and
        sending the same again changes nothing. Labels and evidence are written as in an operation.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [scheme, model, predictions]
              properties:
                scheme: {type: string}
                model: {type: string, maxLength: 80}
                predictions: {type: array, maxItems: 10000, items: {$ref: "#/components/schemas/Prediction"}}
      responses:
        "200":
          description: What became of them.
          content:
            application/json:
              schema:
                type: object
                required: [model, stored, refused]
                properties:
                  model: {type: string}
                  stored: {type: integer, description: Units whose prediction was stored or withdrawn.}
                  refused:
                    type: array
                    items:
                      type: object
                      required: [index, reason]
                      properties:
                        index: {type: integer, description: "Its place among those sent, from 0."}
                        reason: {type: string}

  /api/v1/login:
    get:
      tags: [pages]
      operationId: getLogin
      summary: Who is logged in, and the token with which an older page can go on saving.
      responses:
        "200":
          description: The login.
          content: {application/json: {schema: {type: object, required: [outbox, csrf_token]}}}
  /api/v1/assignments/{assignment_id}:
    get:
      tags: [pages]
      operationId: getNews
      summary: The state of one of the caller's assignments, with its questions and labels.
      parameters:
        - &assignment {name: assignment_id, in: path, required: true, schema: {type: integer}}
        - {name: after, in: query, description: Only labels after this `event`., schema: {type: integer}}
      responses:
        "200":
          description: All that can change under an open page.
          content:
            application/json:
              schema:
                type: object
                required: [assignment, revision, labels, event, questions, parked, suggestions_version]
                properties:
                  assignment: {$ref: "#/components/schemas/Assignment"}
                  labels: {type: object, additionalProperties: {$ref: "#/components/schemas/Label"}}
                  joined:
                    description: The same for each assignment that is asked in one pass with this one, if any.
                    type: array
                    items: {type: object}
  /api/v1/assignments/{assignment_id}/paper:
    get:
      tags: [pages]
      operationId: loadPaper
      summary: A paper that a stream will need, with no suggestions. Asking records nothing.
      parameters:
        - *assignment
        - {name: queue, in: query, description: Given for the queue's stream., schema: {type: integer}}
      responses:
        "200":
          description: "`units` are those that can be labelled, or null for all. `joined` has the `scheme` and `news` of other questions in the same pass."
          content: {application/json: {schema: {type: object, required: [paper, units, news]}}}
  /api/v1/assignments/{assignment_id}/visit:
    post:
      tags: [pages]
      operationId: visit
      summary: Say that a stream shows this paper now, so that the plan no longer moves it.
      parameters: [*assignment]
      responses:
        "200": &done {description: Done., content: {application/json: {schema: {type: object}}}}
  /api/v1/assignments/{assignment_id}/finish:
    post:
      tags: [pages]
      operationId: finish
      summary: Hand the paper in as a stream does, if nothing in it is left to do.
      parameters: [*assignment]
      responses:
        "200": *done
  /api/v1/assignments/{assignment_id}/suggestions:
    get:
      tags: [pages]
      operationId: getSuggestions
      summary: The suggestions that the caller may see on this paper.
      parameters: [*assignment]
      responses:
        "200":
          description: Empty when there are none to show.
          content:
            application/json:
              schema:
                type: object
                properties:
                  version: {type: string}
                  by: {type: [string, "null"], description: The named model that made them.}
                  shown_by: {type: [string, "null"]}
                  suggestions: {type: array, items: {type: object, required: [unit, guesses]}}
  /api/v1/assignments/{assignment_id}/questions:
    post:
      tags: [pages]
      operationId: ask
      summary: Ask the lead about a unit.
      parameters: [*assignment]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [unit, text]
              properties: {unit: {type: string}, text: {type: string}}
      responses:
        "200": *done
  /api/v1/assignments/{assignment_id}/hand-in:
    post:
      tags: [pages]
      operationId: handIn
      summary: Hand the paper in, with the joined schemes that are asked in the same pass.
      parameters: [*assignment]
      responses:
        "200":
          description: The page that comes next.
          content: {application/json: {schema: {type: object, required: [next]}}}
  /api/v1/parked/{parked_id}:
    post:
      tags: [pages]
      operationId: place
      summary: Put a parked label on some units, or dismiss it with an empty list.
      parameters:
        - {name: parked_id, in: path, required: true, schema: {type: integer}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [units]
              properties: {units: {type: array, items: {type: string}}}
      responses:
        "200": *done
  /api/v1/schemes/{scheme}/guideline:
    get:
      tags: [pages]
      operationId: getGuideline
      summary: A scheme's current guideline.
      parameters:
        - &scheme {name: scheme, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The guideline.
          content: {application/json: {schema: {type: object, required: [html]}}}
  /api/v1/schemes/{scheme}/my-labels:
    get:
      tags: [pages]
      operationId: findOwnLabels
      summary: The caller's own labels whose unit, evidence or note holds some words.
      parameters:
        - *scheme
        - {name: q, in: query, description: The words., schema: {type: string}}
      responses:
        "200":
          description: All counted by label, and the newest in full.
          content: {application/json: {schema: {type: object, required: [total, counts, labels]}}}
  /api/v1/schemes/{scheme}/stream:
    get:
      tags: [pages]
      operationId: getStream
      summary: The progress of the caller's stream, and the open papers that come next.
      parameters:
        - *scheme
        - {name: after, in: query, description: The assignment on the page., schema: {type: integer}}
      responses:
        "200":
          description: Papers that were handed in count too.
          content:
            application/json:
              schema:
                type: object
                required: [papers, open, done, total, next]
                properties:
                  papers: {type: integer}
                  open: {type: integer, description: Papers that are not handed in.}
                  done: {type: integer, description: Of the `total`.}
                  total: {type: integer, description: Units to label in all the papers.}
                  held_back: {type: [string, "null"], description: Why no new paper can be begun.}
                  next:
                    type: array
                    description: Open assignments after `after`, going round the end of the list.
                    items: {type: object, required: [id]}
  /api/v1/schemes/{scheme}/stream/hand-in:
    post:
      tags: [pages]
      operationId: handInStream
      summary: Hand in the stream's papers that were opened and left unfinished.
      parameters: [*scheme]
      responses:
        "200":
          description: The page that comes next.
          content: {application/json: {schema: {type: object, required: [next]}}}
  /api/v1/schemes/{scheme}/queue:
    post:
      tags: [pages]
      operationId: takeBatch
      summary: Take a batch from the queue. With `more`, the next joins one that has been begun.
      parameters: [*scheme]
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, properties: {more: {type: boolean}}}}}
      responses:
        "200":
          description: The units by assignment.
          content: {application/json: {schema: {type: object, required: [batch]}}}
  /api/v1/mends:
    get:
      tags: [pages]
      operationId: getMends
      summary: What became of the caller's mends and reports on a paper.
      parameters:
        - {name: paper, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: The mends, oldest first. One with `can_undo` can be named in an edit of the kind `undo`.
          content: {application/json: {schema: {type: object, required: [needs_approval, mends]}}}
    post:
      tags: [pages]
      operationId: mend
      summary: Mend a paper or undo a mend, or propose or report a change where the lead has to decide.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [paper, edit]
              properties:
                paper: {type: string}
                edit: {$ref: "#/components/schemas/Edit"}
                note: {type: string, description: A message. An annotator's goes to the lead.}
                revision: {type: [integer, "null"], description: The edit is refused if the paper has another revision.}
      responses:
        "200":
          description: What was done, and the units that stand for retired ones.
          content:
            application/json:
              schema: {type: object, required: [id, status, summary, revision, can_undo, successors, created]}
  /api/v1/decisions:
    post:
      tags: [pages]
      operationId: decide
      summary: For leads. Make a label a unit's gold, or with null take the decision back.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [scheme, unit, label]
              properties:
                scheme: {type: string}
                unit: {type: string}
                label: {type: [string, "null"]}
                reason: {type: string}
                evidence: {anyOf: [{$ref: "#/components/schemas/EvidenceSpan"}, {type: "null"}]}
                known:
                  description: >-
                    The unit's decisions that the caller knows of, each a label and a reason.
                    If it has another, nothing is changed.
                  type: array
                  items: {type: array, minItems: 2, maxItems: 2, items: {type: [string, "null"]}}
      responses:
        "200":
          description: What the unit now has.
          content: {application/json: {schema: {type: object, required: [labels, gold]}}}
  /api/v1/examples:
    post:
      tags: [pages]
      operationId: makeExample
      summary: For leads. Quote a unit under its gold label in the guideline.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [scheme, unit]
              properties: {scheme: {type: string}, unit: {type: string}}
      responses:
        "200":
          description: The guideline's new version.
          content: {application/json: {schema: {type: object, required: [guideline_version]}}}
  /api/v1/jobs/{job_id}:
    get:
      tags: [pages]
      operationId: getJob
      summary: For leads. How far an import, export or report has come.
      parameters:
        - {name: job_id, in: path, required: true, schema: {type: integer}}
      responses:
        "200":
          description: Its progress.
          content:
            application/json:
              schema:
                type: object
                required: [state, done, total, error]
                properties: {state: {enum: [waiting, running, done, failed]}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: From `annotator user token NAME`.}
  responses:
    Error:
      description: >-
        400 for a mistake in the request, 401 without a valid token, 403 for what the caller may not
        do or see, 404, 413 for too large a body, and 503 while the database cannot be used.
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string}}}
  schemas:
    Paper:
      type: object
      required: [id, title, authors, sentences, references, citations]
      properties:
        id: {type: string}
        title: {type: string}
        authors: {type: array, items: {type: string}}
        year: {type: [integer, "null"]}
        language: {type: string, description: 'An ISO 639 code, such as "de".'}
        metadata: {type: object, additionalProperties: {type: string}}
        warnings: {type: array, items: {type: string}, description: What looks wrong in how it was read.}
        abstract: {type: string}
        revision: {type: integer, description: Counts changes to the paper.}
        sections:
          type: array
          items:
            type: object
            properties:
              title: {type: string}
              level: {type: integer}
              kind: {enum: [abstract, body, back]}
              excluded: {type: string, description: "The lead's reason, or empty."}
        paragraphs:
          type: array
          items:
            type: object
            properties:
              section: {type: integer, description: An index into the sections.}
              kind: {enum: [text, caption, example, formula, footnote, table, context]}
              text: {type: string, description: Of those that have no sentences to label.}
        sentences: {type: array, items: {$ref: "#/components/schemas/Sentence"}}
        references: {type: array, items: {$ref: "#/components/schemas/Reference"}}
        citations: {type: array, items: {$ref: "#/components/schemas/Citation"}}
        assignment: {anyOf: [{$ref: "#/components/schemas/Assignment"}, {type: "null"}]}
        labels:
          type: object
          description: The caller's own, by unit. Those outside the scheme's scope are kept but not given.
          additionalProperties: {$ref: "#/components/schemas/Label"}
        suggestions:
          type: object
          description: By unit. Absent unless the caller's work on this paper is assisted.
          additionalProperties: {$ref: "#/components/schemas/Suggestion"}
        suggestions_version: {type: string}
        model: {type: string, description: The model that made the suggestions.}
        shown_by:
          type: [string, "null"]
          description: >-
            What to save with a label that is given beside them: a named model, "learner with" the
            named models whose predictions the project's own had, or null for that one alone.
    Sentence:
      type: object
      required: [id, section, text]
      properties:
        id: {type: string}
        section: {type: string}
        paragraph: {type: integer, description: An index into the paragraphs.}
        page: {type: integer, description: "Of a PDF, from 1, where the sentence begins."}
        text: {type: string}
        label: &own {type: [string, "null"], description: "The caller's, in a scheme for this kind of unit."}
        labels: &listed
          type: array
          items: {type: string}
          description: Only where the scheme allows several. The names in `label`, in the scheme's order.
        wanted: &wanted
          type: boolean
          description: Whether the scheme's scope and sample ask for its label. Given as `label` is.
    Reference:
      type: object
      required: [id, text]
      properties:
        id: {type: string}
        text: {type: string}
        authors: {type: array, items: {type: string}, description: Surnames.}
        year: {type: string}
        title: {type: string}
        doi: {type: string}
        label: {type: string, description: Its number or tag in the list.}
    Citation:
      type: object
      required: [id, sentence, start, end, text, reference, kind, self]
      properties:
        id: {type: string}
        sentence: {type: string}
        start: {type: integer}
        end: {type: integer}
        text: {type: string}
        reference: {type: [string, "null"]}
        kind: {enum: [formal, name]}
        self: {type: boolean}
        label: *own
        labels: *listed
        wanted: *wanted
    Assignment:
      type: object
      required: [id, kind, round, blind, state]
      properties:
        id: {type: integer}
        kind: {enum: [paper, queue, practice, imported]}
        round: {type: integer}
        blind: {type: boolean}
        state: {enum: [open, handed_in, closed]}
    Label:
      type: object
      required: [label, evidence, version]
      properties:
        label: {type: [string, "null"], description: 'Several are one value, as in "Gap; Aim". Null once it was cleared.'}
        labels: *listed
        evidence: {anyOf: [{$ref: "#/components/schemas/EvidenceSpan"}, {type: "null"}]}
        note: {type: string}
        unsure: {type: boolean}
        how: {enum: [chosen, accepted, bulk]}
        shown: {type: [string, "null"]}
        shown_by: {type: [string, "null"]}
        seconds: {type: [number, "null"]}
        version: {type: integer, description: The `base` of the next operation on this unit.}
    Guess:
      type: object
      required: [label, confidence]
      properties:
        label: {type: string}
        labels: *listed
        confidence: &confidence {type: [number, "null"], minimum: 0, maximum: 1, description: Null only where a named model gave none.}
        second: &second {anyOf: [{$ref: "#/components/schemas/Guess"}, {type: "null"}]}
    Suggestion:
      type: object
      required: [label, confidence]
      properties:
        label: {type: string, description: "Where the scheme allows several, the suggested set."}
        labels: *listed
        confidence: *confidence
        second: *second
        after:
          type: object
          description: The guess given each label that the sentence before might have.
          additionalProperties: {$ref: "#/components/schemas/Guess"}
        shown_by:
          type: [string, "null"]
          description: Replaces the paper's, where the project's model fills in for a named one.
        reasons: {type: object, description: By label., additionalProperties: {type: string}}
        evidence:
          type: object
          description: By label.
          additionalProperties: {$ref: "#/components/schemas/EvidenceSpan"}
    Answer:
      type: object
      required: [id, status]
      properties:
        id: {description: As it was sent.}
        status: {enum: [saved, parked, refused]}
        reason: {type: string, description: Why it was parked or refused.}
        version: {type: integer}
        evidence: {$ref: "#/components/schemas/EvidenceSpan"}
