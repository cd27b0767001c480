openapi: 3.1.0
info:
  title: Plumbline admin API
  version: "1"
  description: >
    Everything that the console does. With admin_key set, every route needs it as a bearer
    token (401 without). With none set, the routes are off (404) if there are keys or a
    public agent, and otherwise answer only direct loopback requests (403 for the rest).
    Request bodies are JSON of at most 4 MiB. Lists are never null.
security: [{adminKey: []}]
paths:
  /admin/checks:
    get:
      summary: The platform's defaults and thresholds, and the agents that have each check on
      responses:
        "200":
          description: In the order scope, passages, citations, moderation.
          content:
            application/json:
              schema:
                type: object
                required: [checks, relevance_floor, moderation]
                properties:
                  checks: {type: array, items: {$ref: "#/components/schemas/Check"}}
                  relevance_floor: {type: number}
                  moderation:
                    type: object
                    description: Each category's response (off, flag, block or support), by direction.
                    properties:
                      input: {type: object, additionalProperties: {type: string}}
                      output: {type: object, additionalProperties: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /admin/agents:
    get:
      summary: The agents, by name
      responses:
        "200":
          description: The agents.
          content:
            application/json:
              schema:
                type: object
                required: [agents, default_agent]
                properties:
                  agents: {type: array, items: {$ref: "#/components/schemas/Agent"}}
                  default_agent: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /admin/agents/{name}:
    parameters: [{$ref: "#/components/parameters/Name"}]
    get:
      summary: One agent
      responses:
        "200": {$ref: "#/components/responses/Agent"}
        default: {$ref: "#/components/responses/Error"}
    patch:
      summary: Override an agent's checks, from the next request on
      description: A check left out stays as it is; null returns it to the file's value. An invalid change is a 400 and changes nothing.
      requestBody:
        required: true
        content:
          application/json:
            example: {checks: {citations: enforce, scope: null}}
            schema:
              type: object
              required: [checks]
              properties:
                checks:
                  type: object
                  additionalProperties: false
                  properties:
                    scope: {type: [boolean, "null"]}
                    passages: {type: [boolean, "null"]}
                    citations: {enum: ["off", annotate, enforce, null]}
                    moderation: {type: [boolean, "null"]}
      responses:
        "200": {$ref: "#/components/responses/Agent"}
        default: {$ref: "#/components/responses/Error"}
  /admin/overrides:
    get:
      summary: The overrides that shadow the file
      responses:
        "200":
          description: One entry for each overridden check, by agent.
          content:
            application/json:
              schema:
                type: object
                required: [overrides]
                properties:
                  overrides:
                    type: array
                    items:
                      type: object
                      required: [agent, check, file, value]
                      properties:
                        agent: {type: string}
                        check: {$ref: "#/components/schemas/CheckName"}
                        file: {type: [boolean, string]}
                        value: {type: [boolean, string]}
        default: {$ref: "#/components/responses/Error"}
  /admin/audit:
    get:
      summary: The audit log, newest first
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200":
          description: The changes.
          content:
            application/json:
              schema:
                type: object
                required: [changes]
                properties:
                  changes:
                    type: array
                    items:
                      type: object
                      required: [at, agent, by, before, after]
                      properties:
                        at: {type: string, format: date-time}
                        agent: {type: string}
                        by: {type: string, description: The caller's address.}
                        before: {$ref: "#/components/schemas/Switches"}
                        after: {$ref: "#/components/schemas/Switches"}
        default: {$ref: "#/components/responses/Error"}
  /admin/analytics:
    get:
      summary: Counts over time, for the platform or one agent
      parameters:
        - {$ref: "#/components/parameters/Agent"}
        - {$ref: "#/components/parameters/From"}
        - {$ref: "#/components/parameters/To"}
        - {name: step, in: query, description: "Whole minutes, such as 5m, 1h or 24h. At most 1,500 steps. The default gives at most about 100.", schema: {type: string}}
      responses:
        "200":
          description: The span is widened to whole steps, and is the last 24 hours by default. Counters that stayed at zero are left out.
          content:
            application/json:
              schema:
                type: object
                required: [from, to, step_seconds, times, series]
                properties:
                  from: {type: string, format: date-time}
                  to: {type: string, format: date-time}
                  step_seconds: {type: integer}
                  times: {type: array, description: The start of every step., items: {type: string, format: date-time}}
                  series: {type: array, items: {$ref: "#/components/schemas/Series"}}
        default: {$ref: "#/components/responses/Error"}
  /admin/usage:
    get:
      summary: The ledger by agent, check and model
      parameters:
        - {$ref: "#/components/parameters/Agent"}
        - {$ref: "#/components/parameters/From"}
        - {$ref: "#/components/parameters/To"}
      responses:
        "200":
          description: The span is widened to whole hours, and is this calendar month in UTC by default.
          content:
            application/json:
              schema:
                type: object
                required: [from, to, rows, total]
                properties:
                  from: {type: string, format: date-time}
                  to: {type: string, format: date-time}
                  rows:
                    type: array
                    items:
                      allOf:
                        - {$ref: "#/components/schemas/Amount"}
                        - type: object
                          required: [agent, check, model]
                          properties:
                            agent: {type: string, description: Empty for what passes through.}
                            check: {type: string, description: '"chat" for the answer itself.'}
                            model: {type: string}
                  total: {$ref: "#/components/schemas/Amount"}
        default: {$ref: "#/components/responses/Error"}
  /admin/usage.csv:
    get:
      summary: The same rows as CSV
      parameters:
        - {$ref: "#/components/parameters/Agent"}
        - {$ref: "#/components/parameters/From"}
        - {$ref: "#/components/parameters/To"}
      responses:
        "200":
          description: A name that a spreadsheet would read as a formula or a number gets a leading apostrophe.
          content: {text/csv: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /admin/sources:
    get:
      summary: Each agent's indexed documents, and the files that could not be indexed
      parameters: [{$ref: "#/components/parameters/Agent"}]
      responses:
        "200":
          description: The documents, by agent, source and path.
          content:
            application/json:
              schema:
                type: object
                required: [documents, errors, passages]
                properties:
                  documents: {type: array, items: {$ref: "#/components/schemas/Document"}}
                  errors:
                    type: array
                    items:
                      type: object
                      required: [path, cause]
                      properties: {path: {type: string}, cause: {type: string}}
                  passages: {type: integer, description: In the whole index.}
        default: {$ref: "#/components/responses/Error"}
  /admin/judges:
    get:
      summary: The judges, with what this replica has seen of them
      responses:
        "200":
          description: The judges, by name.
          content:
            application/json:
              schema:
                type: object
                required: [judges]
                properties:
                  judges: {type: array, items: {$ref: "#/components/schemas/Judge"}}
        default: {$ref: "#/components/responses/Error"}
  /admin/judges/{name}/test:
    parameters: [{$ref: "#/components/parameters/Name"}]
    post:
      summary: Put a fixed question to a judge
      responses:
        "200":
          description: The judge afterwards, whether it answered or not.
          content: {application/json: {schema: {$ref: "#/components/schemas/Judge"}}}
        default: {$ref: "#/components/responses/Error"}
  /admin/playground/ask:
    post:
      summary: Ask an agent, with the full result
      description: Counted in the ledger, but not in the analytics.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [agent, question]
              properties: {agent: {type: string}, question: {type: string}}
      responses:
        "200":
          description: |
            Server-sent events, each with one line of JSON. Any number of `delta`, then one `result` or one `error`.

                event: delta
                data: {"text": "Refunds take "}

                event: result
                data: {"text": "Refunds take 14 days [1].", "result": {...}}

                event: error
                data: {"error": {"message": "...", "type": "...", "param": null, "code": "..."}}

            `result` carries an Answer, whose text is the deltas joined. A failure before the first event is an ordinary error reply.
          content: {text/event-stream: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /admin/playground/check:
    post:
      summary: Check a written answer, under annotate and under enforce
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [agent, answer, sources]
              properties:
                agent: {type: string}
                question: {type: string}
                answer: {type: string}
                sources: {type: array, description: As for /v1/check; a result's own sources will do., items: {type: [object, string]}}
      responses:
        "200":
          description: Both outcomes.
          content:
            application/json:
              schema:
                type: object
                required: [annotate, enforce]
                properties:
                  annotate: {$ref: "#/components/schemas/Answer"}
                  enforce: {$ref: "#/components/schemas/Answer"}
        default: {$ref: "#/components/responses/Error"}
  /admin/openapi.yaml:
    get:
      summary: This file
      responses:
        "200": {description: The file., content: {application/yaml: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      summary: This replica's metrics
      responses:
        "200": {description: Prometheus's text format., content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    adminKey: {type: http, scheme: bearer}
  parameters:
    Name: {name: name, in: path, required: true, schema: {type: string}}
    Agent: {name: agent, in: query, description: Left out for the whole platform., schema: {type: string}}
    From: {name: from, in: query, description: "RFC 3339, or a day in UTC such as 2026-03-01.", schema: {type: string}}
    To: {name: to, in: query, description: "Like from, and not included. The default is now.", schema: {type: string}}
  responses:
    Agent:
      description: The agent.
      content: {application/json: {schema: {$ref: "#/components/schemas/Agent"}}}
    Error:
      description: An error, in OpenAI's shape.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [message, type, param, code]
                properties:
                  message: {type: string}
                  type: {type: string}
                  param: {type: [string, "null"]}
                  code: {type: string}
  schemas:
    CheckName: {enum: [scope, passages, citations, moderation]}
    Check:
      type: object
      required: [name, default, judge, timeout_ms, thresholds, agents_on]
      properties:
        name: {$ref: "#/components/schemas/CheckName"}
        default: {type: [boolean, string], description: "A boolean; for citations, off, annotate or enforce."}
        judge: {type: string}
        timeout_ms: {type: integer}
        thresholds: {type: object, description: "By configuration key, such as auto_accept.", additionalProperties: {type: number}}
        agents_on: {type: integer}
    Switches:
      type: object
      description: An agent's checks. An override holds only those that it sets, so it is {} for none.
      properties:
        scope: {type: boolean}
        passages: {type: boolean}
        citations: {enum: ["off", annotate, enforce]}
        moderation: {type: boolean}
    Agent:
      type: object
      required: [name, description, audience, upstream, model, strict, release, effective, file, overridden, enforce]
      properties:
        name: {type: string}
        description: {type: string}
        audience: {enum: [internal, public], description: A public agent is always moderated.}
        upstream: {type: string}
        model: {type: string}
        strict: {type: boolean}
        release: {enum: [live, sentence, whole]}
        effective: {$ref: "#/components/schemas/Switches", description: "All four, as the next request gets them."}
        file: {$ref: "#/components/schemas/Switches", description: "All four, as the file alone would have them."}
        overridden: {$ref: "#/components/schemas/Switches"}
        enforce:
          type: [object, "null"]
          description: What enforce did in the last days, or in annotate mode would have done. Null if the store cannot be read.
          required: [days, answers, citations_removed, sentences_removed, refused]
          properties:
            days: {type: integer}
            answers: {type: integer}
            citations_removed: {type: integer}
            sentences_removed: {type: integer}
            refused: {type: integer}
    Series:
      type: object
      required: [metric, label, total, values]
      properties:
        metric: {enum: [requests, answers, refusals, scope, passages, claims, findings, review, unchecked, moderation, enforce, added_latency]}
        label:
          type: string
          description: |
            - requests: checked, relayed, check, failed, limited
            - answers: the action; refusals: the reason; claims: the verdict; findings: the kind
            - scope: in_scope, out_of_scope, small_talk, unchecked
            - passages: judged, kept, conflicting, or the reason for a drop
            - review: unsure
            - unchecked: CHECK:REASON
            - moderation: DIRECTION:CATEGORY:RESPONSE
            - enforce: answers, citations_removed, sentences_removed, refused
            - added_latency: an upper bound in milliseconds, inf, or sum_ms
        total: {type: integer}
        values: {type: array, description: One for each of times., items: {type: integer}}
    Amount:
      type: object
      required: [requests, input_tokens, output_tokens, unknown, unpriced, cost]
      properties:
        requests: {type: integer}
        input_tokens: {type: integer}
        output_tokens: {type: integer}
        unknown: {type: integer, description: Requests whose tokens went unreported.}
        unpriced: {type: integer, description: "Requests whose cost is not known in full. If there are any, cost is a lower bound."}
        cost: {type: [number, "null"], description: In the currency of the prices. Null if there was use and none of it could be priced.}
    Document:
      type: object
      required: [agent, source, path, title, version, effective, provenance, status]
      properties:
        agent: {type: string}
        source: {type: string, description: The configured folder or file.}
        path: {type: string}
        title: {type: string}
        version: {type: string}
        effective: {type: string}
        provenance: {enum: [sealed, signed, declared, external]}
        status: {enum: [current, superseded, hidden], description: A hidden document is not searched; a superseded one is marked as such.}
    Judge:
      type: object
      required: [name, kind, model, ceiling, checks, health, latency_ms, failure]
      properties:
        name: {type: string}
        kind: {enum: [embedded, systemone, chat, moderations]}
        model: {type: string}
        ceiling: {type: string, description: "Empty for an embedded judge, whose text stays in the process."}
        checks: {type: array, description: The checks that it serves., items: {type: string}}
        health: {enum: [ok, failing, unknown], description: Unknown until it has been asked something.}
        latency_ms: {type: [number, "null"]}
        failure: {type: string, description: Why it is failing; otherwise empty.}
    Answer:
      type: object
      required: [text, result]
      properties:
        text: {type: string}
        result: {type: object, description: "The full result, as under the key plumbline of a completion, with stages and judge_replies. Claims' offsets count code points in text."}
