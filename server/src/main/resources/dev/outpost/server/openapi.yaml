# The server adds components.schemas.Job, from the table of options.
openapi: 3.1.0
info:
  title: Outpost
  version: "1"
  description: Hands jobs to coding agents, and reviews their work. Absent values are left out. Later releases add fields and constants.
servers: [{ url: .. }]
security: [{ token: [] }]

paths:
  /api/openapi.json:
    get:
      operationId: describe
      summary: This description.
      responses:
        "200": { description: The description., content: { application/json: { schema: { type: object } } } }
        default: &failure { $ref: "#/components/responses/Failure" }
  /api/repositories:
    get:
      operationId: listRepositories
      summary: The repositories that the user named, and the settings from which a job starts.
      responses:
        "200": { description: The repositories., content: { application/json: { schema: { $ref: "#/components/schemas/Repositories" } } } }
        default: *failure
  /api/runs:
    get:
      operationId: listRuns
      summary: The runs, newest first. A run and its resumptions are one entry.
      parameters:
        - &repo { name: repo, in: query, description: A repository's path or its folder's name., schema: { type: string } }
        - &since { name: since, in: query, description: Only runs that began at this time or later., schema: { type: string, format: date-time } }
        - { name: status, in: query, explode: false, schema: { type: array, items: { $ref: "#/components/schemas/Status" } } }
        - { name: attention, in: query, description: Whether they need a person., schema: { type: boolean } }
        - { name: search, in: query, description: "Words in the id, title, branch, name, group, label or agent.", schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 500, default: 50 } }
        - { name: before, in: query, description: The previous page's "next"., schema: { type: string, format: date-time } }
      responses:
        "200": { description: One page., content: { application/json: { schema: { $ref: "#/components/schemas/RunPage" } } } }
        default: *failure
    post:
      operationId: submit
      summary: Starts a detached run.
      parameters:
        - &key { name: Idempotency-Key, in: header, description: "Becomes the run's name. The same key returns the same run, and is refused with another brief, agent or check.", schema: { type: string, maxLength: 200 } }
      requestBody: &job { content: { application/json: { schema: { $ref: "#/components/schemas/Job" } } } }
      responses: &started
        "202": { $ref: "#/components/responses/Run" }
        default: *failure
  /api/runs/{run}:
    parameters: &run
      - { name: run, in: path, required: true, description: "A run's id, a start of it, or its name.", schema: { type: string } }
    get:
      operationId: show
      summary: A run, with the briefs and checks of itself and of the runs that it resumes.
      responses:
        "200": { description: The report., content: { application/json: { schema: { $ref: "#/components/schemas/Report" } } } }
        default: *failure
  /api/runs/{run}/diff:
    parameters: *run
    get:
      operationId: diff
      summary: The work as a patch for git apply.
      parameters:
        - &scope { name: scope, in: query, description: "All that would land, only this run's own changes, or also what earlier runs have landed.", schema: { enum: [work, step, chain], default: work } }
      responses:
        "200": { description: The patch., content: { text/plain: { schema: { type: string } } } }
        default: *failure
  /api/runs/{run}/changes:
    parameters: *run
    get:
      operationId: changes
      summary: The same patch, file by file.
      parameters: [*scope]
      responses:
        "200": { description: The files., content: { application/json: { schema: { $ref: "#/components/schemas/Changes" } } } }
        default: *failure
  /api/runs/{run}/events:
    parameters: *run
    get:
      operationId: events
      summary: The run's events, as they come.
      parameters:
        - { name: after, in: query, description: The cursor of the last event that you have., schema: { type: integer, minimum: 0 } }
        - { name: Last-Event-ID, in: header, description: The same. It overrides the parameter., schema: { type: integer, minimum: 0 } }
      responses:
        "200":
          description: Server-sent events. Each has its cursor as its id, and an Event as its data. The last is named "end", and has the Run. A stream without it was cut.
          content: { text/event-stream: { schema: { type: string } } }
        default: *failure
  /api/runs/{run}/steer:
    parameters: *run
    post:
      operationId: steer
      summary: Sends a message to an agent that is at work.
      requestBody:
        required: true
        content: { application/json: { schema: { type: object, additionalProperties: false, required: [text], properties: { text: { type: string } } } } }
      responses:
        "200":
          description: How the message reaches the agent.
          content: { application/json: { schema: { type: object, required: [delivery], properties: { delivery: { enum: [live, next_turn] } } } } }
        default: *failure
  /api/runs/{run}/resume:
    parameters: *run
    post:
      operationId: resume
      summary: Starts a detached run that continues this one. Without a brief, the agent carries on with its task.
      parameters: [*key]
      requestBody: *job
      responses: *started
  /api/runs/{run}/cancel:
    parameters: *run
    post:
      operationId: cancel
      summary: Stops a run, and answers once its work is saved.
      responses: &changed
        "200": { $ref: "#/components/responses/Run" }
        default: *failure
  /api/runs/{run}/recover:
    parameters: *run
    post: { operationId: recover, summary: Saves the work of a run whose owner died., responses: *changed }
  /api/runs/{run}/discard:
    parameters: *run
    post: { operationId: discard, summary: Throws the work away. It can still be landed until it is pruned., responses: *changed }
  /api/runs/{run}/land:
    parameters: *run
    post:
      operationId: land
      summary: Lands the work through its check and guards, and answers when that is done.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                squash: { type: boolean, description: Land it as one commit. }
                autoCommit: { type: boolean, description: First commit what the agent left uncommitted. }
      responses: *changed
  /api/runs/{run}/push:
    parameters: *run
    post:
      operationId: push
      summary: Pushes the work through its check and guards, with the user's credentials.
      requestBody:
        content: { application/json: { schema: { type: object, additionalProperties: false, properties: { pullRequest: { type: boolean } } } } }
      responses: *changed
  /api/groups:
    get:
      operationId: listGroups
      summary: The batches and speculations, newest first.
      parameters: [*repo]
      responses:
        "200": { description: The groups., content: { application/json: { schema: { $ref: "#/components/schemas/Groups" } } } }
        default: *failure
  /api/group:
    get:
      operationId: showGroup
      summary: One batch or speculation.
      parameters: [{ name: name, in: query, required: true, schema: { type: string } }, *repo]
      responses:
        "200": { description: The group., content: { application/json: { schema: { $ref: "#/components/schemas/Group" } } } }
        default: *failure
  /api/usage:
    get:
      operationId: usage
      summary: The spending by day, repository and agent.
      parameters: [*repo, *since]
      responses:
        "200": { description: The sums., content: { application/json: { schema: { $ref: "#/components/schemas/Spending" } } } }
        default: *failure

components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  responses:
    Run: { description: The run as it stands., content: { application/json: { schema: { $ref: "#/components/schemas/Run" } } } }
    Failure:
      description: "400 bad input, 401 no token, 403 a foreign name or page, 404 not found, 409 refused or failed, 413 too large, 429 too many streams, 500 the host failed, 503 something is unavailable."
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties: { error: &error { $ref: "#/components/schemas/Error" }, run: { $ref: "#/components/schemas/Run" } }
  schemas:
    Error:
      type: object
      required: [code, message, remedy]
      properties: { code: &text { type: string }, message: *text, remedy: *text }
    Status:
      enum: [queued, running, waiting, held, succeeded, failed, cancelled, discarded, abandoned]
    Verdict:
      enum: [passed, failed, cancelled, not_started, no_changes, running, discarded]
    Usage:
      type: object
      required: [input, cached, output]
      properties: { input: &count { type: integer, minimum: 0 }, cached: *count, output: *count, costUsd: { type: number } }
    Run:
      type: object
      description: As "outpost run --json" prints it.
      required: [id, status, repository, provider, startedAt, durationMillis, commits, diff, usage, notes]
      properties: &runFields
        id: *text
        status: &status { $ref: "#/components/schemas/Status" }
        title: *text
        repository: *text
        provider: *text
        agent: *text
        name: *text
        group: *text
        label: *text
        startCommit: *text
        startedAt: &time { type: string, format: date-time }
        finishedAt: *time
        durationMillis: *count
        waitingUntil: *time
        waitingFor: *text
        branch: *text
        integratedInto: *text
        deliveredTo: *text
        landedAs: *text
        pushedTo: *text
        pullRequest: *text
        awaitsPush: &flag { type: boolean }
        mergeConflict: *flag
        awaitsLanding: *flag
        commits: { type: array, items: { type: object, required: [oid, subject], properties: { oid: *text, subject: *text } } }
        diff: { type: object, required: [files, insertions, deletions], properties: { files: *count, insertions: *count, deletions: *count } }
        check: { enum: [passed, not_passed] }
        verify: *text
        text: *text
        answer: { description: The typed answer. }
        resumes: *text
        continuedBy: *text
        usage: &usage { $ref: "#/components/schemas/Usage" }
        usageByAgent: { type: object, additionalProperties: *usage }
        recovery: { type: object, required: [ref], properties: { ref: *text } }
        keptUncommitted: *flag
        needsRecovery: *flag
        notes: { type: array, items: *text }
        error: *error
    RunPage:
      type: object
      required: [runs]
      properties:
        next: *time
        runs:
          type: array
          items:
            type: object
            description: The latest run without its text and answer, the title of the first, and the sums of all.
            required: [run, title, runs, needsAttention, durationMillis, usage]
            properties: { run: &runRef { $ref: "#/components/schemas/Run" }, title: *text, runs: *count, needsAttention: *flag, durationMillis: *count, usage: *usage }
    Report:
      type: object
      required: [run, usage, steps]
      properties:
        run: *runRef
        usage: *usage
        steps:
          type: array
          description: Oldest first. The last is the run itself.
          items:
            type: object
            required: [id, brief, checks]
            properties:
              id: *text
              brief: *text
              checks:
                type: array
                items:
                  type: object
                  required: [command, commit, startedAt, durationMillis, output]
                  properties: { command: *text, commit: *text, startedAt: *time, durationMillis: *count, exitStatus: { type: integer }, output: *text }
    Changes:
      type: object
      required: [files]
      properties:
        files:
          type: array
          items:
            type: object
            required: [path, kind, binary, insertions, deletions]
            properties:
              path: *text
              previousPath: *text
              kind: { enum: [added, deleted, modified, renamed] }
              newMode: *text
              binary: *flag
              insertions: *count
              deletions: *count
              hunks: { type: string, description: "Absent past 500,000 characters in this file, or 16 million in all." }
    Event:
      type: object
      description: As "outpost logs --json" prints it.
      required: [type, at, cursor]
      properties: { type: *text, at: *time, cursor: *count, id: *text, name: *text, text: *text, phase: *text, failed: *flag, destination: *text, usage: *usage, run: *runRef }
    Repositories:
      type: object
      required: [repositories]
      properties:
        repositories:
          type: array
          items:
            type: object
            required: [path]
            properties: { path: *text, settings: { type: object, additionalProperties: true, description: The main keys of a job document. }, error: *error }
    Member:
      type: object
      description: Its last run, if it has one, with the usage of all its runs.
      required: [label, verdict, status, usage]
      properties: { <<: *runFields, verdict: &verdict { $ref: "#/components/schemas/Verdict" }, score: { type: number } }
    Group:
      type: object
      required: [name, kind, repository, status, usage]
      properties:
        name: *text
        kind: &kind { enum: [batch, speculation] }
        repository: *text
        status: *status
        usage: *usage
        error: *error
        winner: &member { $ref: "#/components/schemas/Member" }
        candidates: { type: array, items: *member }
        members: { type: array, items: *member }
    Groups:
      type: object
      required: [groups]
      properties:
        groups:
          type: array
          items:
            type: object
            required: [name, kind, repository, status, usage, verdicts]
            properties: { name: *text, kind: *kind, repository: *text, status: *status, usage: *usage, verdicts: { type: array, items: *verdict } }
    Spending:
      type: object
      required: [rows]
      properties:
        rows:
          type: array
          items:
            type: object
            required: [day, repository, agent, runs, usage, unpricedTokens]
            properties: { day: { type: string, format: date }, repository: *text, agent: *text, runs: *count, usage: *usage, unpricedTokens: *count }
