# The one declaration of each route. The server enforces its query parameters and these members, and serves it as /openapi.json:
#   x-roles    who may use it
#   x-audit    what the audit trail records of it, as a constant of Audit; every route with roles must say
#   x-long     its reply may have any length, so only a few run at once
#   x-banners  a token that is bound to notices may use it
#   x-offline  it is answered while Kafka is down, as every GET is
# Anchors stand for what many routes share, so components come before paths.
openapi: 3.1.0
info:
  title: Licet
  version: "1"
  description: >-
    Checks what applications do with personal data against people's consent. Each operation lists the roles that may
    use it under x-roles. A subject's token reaches only that subject's data. An unknown query parameter is refused.
  license: {name: Apache-2.0, identifier: Apache-2.0}
security:
  - bearer: []
tags:
  - {name: Events, description: What applications did and the verdicts on it.}
  - {name: Statistics, description: Counts over the same filters as events.}
  - {name: Consents, description: What each subject allows.}
  - {name: Notices, description: "What people are shown, and the links that confirm and withdraw a choice."}
  - {name: Applications, description: What each application is registered to do.}
  - {name: Checks, description: Questions to ask before using data.}
  - {name: Cases, description: "Violations of one kind, and the work on them."}
  - {name: Changes, description: "What other systems must learn of: a feed to poll, and webhooks."}
  - {name: Reports, description: The record of processing and the report for a period.}
  - {name: Rights, description: "Access, portability and erasure, and the trail of who asked."}
  - {name: Requests, description: "People's requests, the applications' tasks, and who is affected by a breach."}
  - {name: Ledger, description: "Checkpoints and proofs, for somebody who does not trust the operator."}
  - {name: Tokens, description: Who is calling.}
  - {name: Operations, description: Health and upkeep.}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: A token from `licet token`, or from the installation's OpenID Connect issuer.

  schemas:
    Problem:
      description: An RFC 9457 problem document.
      type: object
      required: [type, title, status, detail]
      properties:
        type: &text {type: string}
        title: *text
        status: {type: integer}
        detail: {type: string, description: The field and the cause.}
    Time: &time
      description: Epoch milliseconds, or ISO 8601 with an offset. Input may also be in epoch seconds or microseconds.
      type: [number, string]
    Value:
      description: >-
        A term, a list (any of them), or {"allOf": [terms]}. Storage may also be {"location", "duration", "days"}.
      type: [string, array, object]
    Reason: &reason
      type: string
      enum: [unknown-application, undecided, contradictory, restricted, objected, permitted, other-basis, no-consent, withdrawn,
             expired, unreadable-consent, not-covered]
    Policy:
      type: object
      properties:
        data: &value {$ref: "#/components/schemas/Value"}
        processing: *value
        purpose: *value
        recipient: *value
        storage: *value
        legalBasis:
          description: Only in an application's policy.
          type: string
          enum: [consent, contract, legal-obligation, vital-interest, public-task, legitimate-interest]
        condition:
          description: Lets the legal basis cover special data (GDPR Art. 9 and 10).
          type: string
          enum: [employment, vital-interest, non-profit, made-public, legal-claims, public-interest, health-care,
                 public-health, research, authorised-by-law]
    Event:
      description: An attribute that is left out comes from the application's registered policies.
      type: object
      anyOf: [{required: [userID]}, {required: [userIDs, eventID]}]
      properties: &eventProperties
        timestamp: *time
        eventID: &id {type: [string, number]}
        userID: *id
        userIDs: {type: array, items: *id, description: In place of userID. Each subject gets a result that names nobody else.}
        traceID: {type: string, description: A W3C trace ID of 32 hexadecimal digits.}
        collectedAt: {type: [number, string], description: When the data was collected. Its age counts as its storage period.}
        process: {type: string, description: The application.}
        type: &type {type: string, enum: [processing, sharing]}
        data: *value
        processing: *value
        purpose: *value
        recipient: *value
        storage: *value
    Result:
      description: An event with its verdict, and what is needed to reproduce it.
      type: object
      required: [timestamp, userID, type, compliant, hasConsent, reason, explanation, identity, consents, vocabulary,
                 reasoner, checkedAt, revision, revised]
      properties:
        <<: *eventProperties
        typeInferred: {type: boolean, description: The event did not state its type.}
        group: {type: string, description: The ID of the event with userIDs that this result is a part of.}
        filledIn:
          description: The attributes that came from the application's policy; period stands for a storage's duration and days.
          type: array
          items: {type: string, enum: [data, processing, purpose, recipient, storage, period]}
        compliant: {type: boolean, description: Permitted by consent or by another legal basis.}
        validUntil: &validUntil {type: integer, description: "In a check's reply: when time alone could change the verdict. Absent if never."}
        hasConsent: &flag {type: boolean}
        reason: &reasonRef {$ref: "#/components/schemas/Reason"}
        explanation:
          type: object
          required: [text]
          properties:
            text: {type: string, description: The verdict in words.}
            coveredBy: {type: array, items: &grant {$ref: "#/components/schemas/Grant"}}
            coveredByMore: &count {type: integer, minimum: 0}
            objection: *grant
            uncovered: &policy {$ref: "#/components/schemas/Policy"}
            nearest: *grant
            failing: &texts {type: array, items: *text}
            periodUnstated: {type: boolean, description: The storage fails only because the event states no period.}
            neverGranted: {type: boolean, description: The subject had never consented to this use.}
            ended:
              description: The withdrawal or expiry that left the event without consent.
              type: object
              required: [cause, at, version]
              properties:
                cause: {type: string, enum: [withdrawn, expired, unreadable-consent]}
                at: {type: integer, description: Epoch milliseconds.}
                version: *text
                scope: *policy
                grant: *grant
            specialData: *policy
            withoutCondition: *grant
        identity: {type: string, description: A hash of the event's content.}
        consents: *texts
        applicationPolicies: *texts
        consentsMore: {type: integer, description: "How many earlier versions in force are not named in consents"}
        applicationPoliciesMore: {type: integer, description: "The same for applicationPolicies"}
        vocabulary: *text
        reasoner: *text
        sender: {type: string, description: "The role and name of the token that sent the event, or its topic."}
        receivedAt: {type: integer, description: "When Licet got the event, in epoch milliseconds."}
        checkedAt: &millis {type: integer, description: Epoch milliseconds.}
        format: {type: integer}
        rules: {type: integer, description: The edition of the rules that judged it. Absent for the first edition.}
        revision: {type: integer, minimum: 1}
        revised: {type: boolean, description: The reason has changed since the first verdict.}
        revisedAt: *millis
        firstVerdict:
          type: object
          properties: {compliant: *flag, hasConsent: *flag, reason: *reasonRef, consents: *texts, vocabulary: *text,
                       checkedAt: *millis}
    Grant:
      description: A policy, and the version that holds it.
      type: object
      required: [version]
      properties: {version: *text, consentID: *text, policy: *policy}
    NewVersion:
      description: A consent, with userID, or an application's policy, with process. Without policies, objections or withdraws, it ends the consent with its ID.
      type: object
      properties: &versionProperties
        timestamp: *time
        userID: *id
        process: *text
        consentID: *id
        notice: {type: string, description: "Makes it a decision on that notice, with choices or a signal in place of policies."}
        noticeVersion: *text
        language: *text
        choices: {type: object, additionalProperties: *flag}
        tcString: *text
        consentMode: {type: object}
        gpc: *flag
        birthDate: *text
        givenBy: {type: string, enum: [guardian, subject]}
        expires: *time
        simplePolicies: &policies {type: array, items: *policy}
        objections: *policies
        withdraws:
          description: Scopes to take out of every earlier grant, whatever its ID. Such a record has no policies or objections.
          type: array
          items: *policy
        lifts: {type: array, items: *policy, description: Objections of this consentID to end. Such a record has nothing else.}
        links: {type: [array, string], items: *id, description: Other IDs of the same person. Such a record has no policies.}
        unlinks: {type: [array, string], items: *id, description: IDs that are linked to this one no longer.}
        shared: {type: boolean, description: "The IDs in links are used by others too, and take only refusals."}
        evidence: {description: Any JSON.}
        origin:
          description: The row of a table or database that the version came from.
          type: object
          properties: {ageUnknown: *flag, table: *text, key: *text, position: {type: array, items: {type: integer}}, rowEnded: *flag, dayEnd: *millis}
    Version:
      type: object
      required: [timestamp, simplePolicies, version, recordedAt, recordedBy]
      properties:
        <<: *versionProperties
        version: {type: string, description: A hash of the content.}
        recordedAt: *millis
        recordedBy: *text
        importedAt: {type: integer, description: Set if recordedAt and recordedBy came from the input.}
        importedBy: *text
        restriction: &measure {type: object, required: [stands], properties: {stands: *flag, reason: *text}}
        pending: *measure
        shown:
          description: In a history and a subject's copy, what the person was shown when they answered a notice.
          type: object
          properties: {notice: *text, noticeVersion: *text, language: *text, title: *text, body: *text, choice: *text, howToWithdraw: *text}
        hold: *measure
        timedOnReceipt: *flag
        unreadable: *flag
        voided: *flag
        meaning:
          description: In a history and a subject's copy, what the version changed, in words.
          type: object
          required: [title, changes]
          properties:
            title: *text
            changes:
              type: array
              items:
                type: object
                required: [kind, text, detail]
                properties: {kind: {type: string, enum: [granted, kept, ended, withdrawn, objected, lifted, linked]}, text: *text, detail: *text}
            changesMore: *count
            evidence: *text
        ended: &ended
          description: In the reply to a write, the policies that it ended or, with inPart, narrowed.
          type: array
          items:
            type: object
            required: [version]
            properties: {data: *value, processing: *value, purpose: *value, recipient: *value, storage: *value,
                         legalBasis: *text, condition: *text, userID: *text, process: *text, consentID: *text,
                         version: *text, inPart: *flag}
        dryRun: {type: boolean, description: Nothing was stored.}
        restored: {type: array, items: *policy, description: "In a dry run, the policies that would count again."}
        effects:
          description: In the dry run of a link or its undoing, what would change for each ID.
          type: array
          items:
            type: object
            required: [userID, gained, ended, refused, restricted, held]
            properties: {userID: *text, gained: *policies, ended: *policies, refused: *policies, restricted: *flag, held: *flag,
                         joined: *texts, sharedBy: *texts, erasureWaits: *flag}
        endedIncomplete: &endedIncomplete {type: boolean, description: More may have ended than is listed.}
        undated: &undated {type: integer, description: "Grants from rows without a time, which undo no withdrawal."}
        warnings: &warnings
          type: array
          items: {type: object, required: [line, warning], properties: {line: *count, warning: *text}}
    Standing:
      description: What is in force at one time.
      type: object
      required: [at, status, simplePolicies, versions]
      properties:
        userID: *text
        process: *text
        at: *millis
        status: {type: string, enum: [granted, no-consent, withdrawn, expired, unreadable-consent]}
        simplePolicies: *policies
        objections: *policies
        withdraws: {type: array, items: *policy, description: What has been withdrawn from policies that are still in force.}
        restricted: {type: boolean, description: Processing is restricted under GDPR Art. 18.}
        grants:
          description: For each of simplePolicies, its version, what has been withdrawn from it, the objections that touch it, and the positions of the others that allow all of it.
          type: array
          items: {type: object, required: [version, except], properties: {version: *text, except: *policies, objected: *policies, within: {type: array, items: *count}}}
        versions: &versions {type: array, items: &version {$ref: "#/components/schemas/Version"}}
        granting: {type: array, items: *text, description: The versions whose grants are in force.}
        objecting: {type: array, items: *text, description: The versions whose objections are in force.}
        objectedIn: {type: array, items: *text, description: "For each of objections, the version that holds it."}
    History:
      type: object
      required: [items, total]
      properties: {items: *versions, total: *count}
    Notice:
      type: object
      required: [texts, choices]
      properties: &noticeProperties
        texts:
          description: By language.
          type: object
          additionalProperties: {type: object, required: [title, body, howToWithdraw], properties: {title: *text, body: *text, howToWithdraw: *text}}
        choices:
          description: By name.
          type: object
          additionalProperties:
            type: object
            required: [texts, simplePolicies]
            properties:
              texts: {type: object, additionalProperties: *text}
              simplePolicies: *policies
              confirm: *flag
              validFor: {type: string, description: Such as 365d.}
              signals:
                type: object
                properties:
                  consentMode: *texts
                  tcf: {type: object, required: [purposes], properties: {purposes: {type: array, items: *count}, vendor: *count}}
                  gpc: *flag
        minimumAge: *count
    NoticeVersion:
      type: object
      required: [notice, version, publishedAt, texts, choices]
      properties:
        <<: *noticeProperties
        notice: *text
        version: {type: string, description: A hash of the ID and the content.}
        publishedAt: *millis
        publishedBy: *text
        retiredAt: *millis
        identity: {type: string, description: That of its publication in the ledger.}
    Choices:
      type: object
      required: [notice, version, ask, choices]
      properties:
        notice: *text
        version: *text
        ask: {type: boolean, description: Some choice is unasked or outdated.}
        choices: {type: object, additionalProperties: {type: string, enum: [granted, refused, pending, outdated, unasked]}}
        pending: &pending
          description: The links that confirm each yes which waits for that.
          type: array
          items: {type: object, required: [choice, url, token], properties: {userID: *text, notice: *text, choice: *text, url: *text, token: *text}}
        language: {type: string, description: "In a list, the language in which to show the notice."}
        content: &notice {$ref: "#/components/schemas/Notice"}
    Decided:
      type: object
      required: [userID, versions, warnings]
      properties: {userID: *text, versions: {type: array, items: {$ref: "#/components/schemas/Version"}}, pending: *pending, ended: *ended, warnings: *warnings}
    Intake:
      type: object
      required: [accepted, rejected, warnings]
      properties:
        accepted: *count
        dropped: {type: integer, description: Records that an erasure covers. They do not count as accepted.}
        skipped: {type: integer, description: "Records that were passed over, such as log lines about nobody. A warning says why."}
        rejected:
          type: array
          items: {type: object, required: [line, reason], properties: {line: *count, reason: *text}}
        pending: *pending
        rejectedMore: *count
        ended: *ended
        endedIncomplete: *endedIncomplete
        undated: *undated
        warnings: *warnings
    ResultPage:
      type: object
      required: &page [items, total, next]
      properties:
        items: &results {type: array, items: &result {$ref: "#/components/schemas/Result"}}
        total: *count
        next: &next {type: [string, "null"], description: The cursor of the following page.}
    Statistics:
      type: object
      required: [events, passed, failed, passedPercent, failedPercent, otherBasisEvents, processingEvents,
                 sharingEvents, consents, revocations, reasons, pendingRechecks]
      properties:
        events: *count
        passed: *count
        failed: *count
        passedPercent: &percent {type: [number, "null"], description: Null when there are no events.}
        failedPercent: *percent
        otherBasisEvents: {type: integer, description: Those of the passed events that rest on another legal basis.}
        turnedCompliant: {type: integer, description: Results whose first verdict was a violation and whose current one is not.}
        subjects: {type: integer, description: "With people=true, how many subjects the results are about."}
        subjectsAffected: {type: integer, description: How many of them have a violation.}
        processingEvents: *count
        sharingEvents: *count
        consents: {type: integer, description: "Granting versions. Only subject, from and to narrow it."}
        revocations: {type: integer, description: "Withdrawals. Only subject, from and to narrow it."}
        reasons: {type: object, additionalProperties: *count}
        causes: {type: object, additionalProperties: *count, description: The same results as the filter cause divides them.}
        pendingRechecks:
          type: [integer, "null"]
          description: Changes whose effect on results may be outstanding. Null when Kafka cannot say.
        series:
          type: array
          items:
            type: object
            required: [start, events, passed, failed]
            properties: {start: *millis, events: *count, passed: *count, failed: *count}
        breakdowns:
          type: object
          additionalProperties:
            type: array
            maxItems: 100
            items:
              type: object
              required: [key, label, events, passed, failed]
              properties: {key: *text, label: *text, events: *count, passed: *count, failed: *count}
        remainders:
          type: object
          additionalProperties:
            type: object
            required: [other, unstated]
            properties:
              other: {type: integer, description: The sum of the rows past the first 100.}
              unstated: {type: integer, description: Events that state no value.}
    RefusedPage:
      type: object
      required: *page
      properties:
        items:
          type: array
          items:
            type: object
            required: [identity, rejectedAt, topic, partition, offset, reason, size, key, value]
            properties:
              identity: *text
              rejectedAt: *millis
              topic: *text
              partition: *count
              offset: *count
              reason: *text
              size: *count
              key: {type: [string, "null"]}
              value: {type: [string, "null"], description: The first 64 KiB.}
        total: *count
        next: *next
    AuditPage:
      type: object
      required: *page
      properties:
        items:
          type: array
          items:
            type: object
            required: [identity, at, by, role, action, route, subjects, parameters]
            properties:
              identity: *text
              at: *millis
              by: *text
              role: &actor {anyOf: [&role {type: string, enum: [subject, application, planner, controller, admin]}, {const: licet}]}
              action: &action {type: string, enum: [read, write, check, export, erasure, hold, restriction, recheck, link, request]}
              route: *text
              subjects: {type: array, items: *text, description: Pseudonyms of the subjects that the request named.}
              parameters: {type: array, items: *text, description: The names of its query parameters.}
        total: *count
        next: *next
    Proof:
      description: Shows that a record is in the ledger. All bytes are in Base64.
      type: object
      required: [record, salt, steps, checkpoint]
      properties:
        record: {type: string, description: The JSON that was committed.}
        salt: *text
        steps:
          description: Inclusion proofs by RFC 6962. The first entry starts with HMAC-SHA256(salt, record), and each later one contains the root before it.
          type: array
          items:
            type: object
            required: [entry, index, size, hashes]
            properties: {entry: *text, index: *count, size: *count, hashes: *texts}
        checkpoint: *text
    Proofs:
      description: The proof of each record, or unproven if it has none.
      type: array
      items:
        type: object
        required: [identity]
        properties: {identity: *text, unproven: *flag}
        anyOf: [{$ref: "#/components/schemas/Proof"}, {required: [unproven]}]
    SubjectExport:
      type: object
      required: [userID, exportedAt, consents, results, refused, accesses, proofs]
      properties:
        proofs: {$ref: "#/components/schemas/Proofs"}
        userID: *text
        userIDs: {type: array, items: *text, description: All of the person's IDs.}
        exportedAt: *millis
        erasureRequestedAt: {type: [integer, "null"], description: Set while an erasure waits for a hold.}
        signature: &signature {type: string, description: A signed note of the file's other members.}
        consents: *versions
        results: *results
        refused:
          type: array
          items:
            type: object
            required: [rejectedAt, topic, partition, offset, withheld]
            properties:
              rejectedAt: *millis
              topic: *text
              partition: *count
              offset: *count
              withheld: {type: boolean, description: "It may be about others too, so it has no reason and no value."}
              reason: *text
              value: *text
        requests: {type: array, items: {$ref: "#/components/schemas/Request"}}
        accesses:
          type: array
          items:
            type: object
            required: [at, role, action, route]
            properties: {at: *millis, role: *actor, action: *action, route: *text}
    Receipt:
      type: object
      required: [userID, erasedAt, nothingHeld, goneNow, goneBy, remaining, kept, objections]
      properties:
        userID: *text
        controller: {type: string, description: The controller's name in the record of processing.}
        erasedAt: *time
        requestedAt: {type: integer, description: "When the erasure was requested, if it had to wait for a hold."}
        nothingHeld: {type: boolean, description: Licet had no record under this ID.}
        detail: *text
        goneNow: *texts
        goneBy: {type: string, format: date, description: The day by which what remains is gone too.}
        remaining: *texts
        kept: *texts
        objections:
          description: The objections that stay in force, each with the ID that lifts it.
          type: array
          items:
            type: object
            required: [consentID, objections]
            properties:
              consentID: *text
              objections: {type: array, items: {$ref: "#/components/schemas/Policy"}}
              expires: *time
        signature: *signature
        warning: *text
        identity: {type: string, description: "That of the erasure's mark, by which its proof can be asked for."}
        proof: {$ref: "#/components/schemas/Proof"}
    Hold:
      type: object
      required: [userID, held, reason, since, erasurePending]
      properties:
        userID: *text
        known: {type: boolean, description: Licet has something under this ID besides holds.}
        similar: {type: array, items: *text, description: "If it has not, the known IDs that differ only in case."}
        held: *flag
        reason: {type: [string, "null"]}
        since: {type: [integer, "null"]}
        erasurePending: {type: boolean, description: An erasure waits for the hold to be lifted.}
        erasure: {$ref: "#/components/schemas/Receipt"}
    Terms:
      type: object
      required: [vocabulary]
      properties: {vocabulary: *text}
      additionalProperties:
        type: array
        items:
          type: object
          required: [iri, name, label, parents]
          properties: {iri: *text, name: *text, label: *text, parents: *texts}
    Case: &caseSchema
      type: object
      required: [id, process, reason, failing, events, subjects, first, last, state, assignee, notes]
      properties:
        id: *text
        process: &optionalText {type: [string, "null"]}
        reason: *reasonRef
        failing: *policy
        title: *text
        remedy: {type: string, description: What would mend it.}
        events: *count
        subjects: *count
        first: *millis
        last: *millis
        state: &caseState {type: string, enum: [open, explained, fixed, resolved], description: A case is resolved when no violation is left.}
        reopened: {type: boolean, description: "It was marked fixed, and has recurred."}
        assignee: *optionalText
        notes: {type: array, items: {type: object, required: [at, by, text], properties: {id: *text, at: *millis, by: *text, text: *text}}}
        history: {type: array, items: {type: object, properties: {at: *millis, by: *text, state: *optionalText, assignee: *optionalText}}}
    Preview:
      type: object
      required: [process, subjects, events]
      properties:
        process: *text
        subjects:
          type: object
          required: [total, covered, lost, gained]
          properties: {total: *count, covered: *count, lost: *count, gained: *count, coveredIDs: *texts, lostIDs: *texts, gainedIDs: *texts}
        events:
          type: object
          required: [total, unexamined, compliant, lost, gained, changes]
          properties:
            total: *count
            unexamined: *count
            compliant: *count
            lost: *count
            gained: *count
            changes: {type: array, items: {type: object, properties: {from: *reasonRef, to: *reasonRef, events: *count}}}
        warnings: *warnings
    Controller: &controllerSchema
      type: object
      properties: {name: *text, address: *text, contact: *text, representative: *text, dataProtectionOfficer: *text}
    Description: &description
      type: object
      properties: &descriptionProperties
        {owner: *text, description: *text, subjectCategories: *text, safeguards: *text, retention: *text, security: *text}
    Application: &applicationSchema
      description: A list of applications leaves out what was observed.
      type: object
      required: [process, events, violations, simplePolicies, declared]
      properties:
        <<: *descriptionProperties
        process: *optionalText
        events: *count
        violations: *count
        transfers: *count
        simplePolicies: *policies
        declared: {type: object, additionalProperties: *texts, description: "By attribute and legalBasis, in words."}
        observed:
          type: object
          additionalProperties: {type: array, items: {type: object, properties: {key: *text, label: *text, events: *count}}}
        undeclaredEvents: *count
        undeclared:
          description: The largest uses that the application's present policy does not cover.
          type: array
          items: &use
            type: object
            properties: {id: *optionalText, declared: *flag, text: *text, detail: *text, purpose: *text, data: *text, processing: *text, recipient: *text,
                         place: *text, period: *text, legalBasis: *text, events: *count, violations: *count, last: *millis}
        uses: {type: array, items: *use, description: "One for each policy, and then the undeclared ones."}
        unexamined: {type: integer, description: Events that were not compared with the policy.}
    Task:
      type: object
      required: [application, why, state]
      properties:
        application: *text
        why: {type: string, enum: [seen, policy, doubt, added]}
        state: &taskState {type: string, enum: [open, done, nothing-held, retained]}
        answeredAt: &optionalMillis {type: [integer, "null"], description: Epoch milliseconds.}
        note: *optionalText
        ground: *optionalText
        file: {type: [object, "null"], properties: {id: *text, name: *text, bytes: *count}}
    Request:
      type: object
      required: [id, type, state, due, overdue, tasks]
      properties:
        id: *text
        type: &right {type: string, enum: [access, portability, rectification, erasure, restriction, objection]}
        state: &requestState {type: string, enum: [open, completed, refused]}
        userID: {type: [string, "null"], description: Null once the person is erased and the request is closed.}
        userIDs: *texts
        receivedAt: *millis
        due: &due {type: string, format: date, description: "The last day, in the installation's time zone."}
        overdue: *flag
        dueSoon: {type: boolean, description: "It is open, and due within 7 days or overdue."}
        note: *optionalText
        purpose: *optionalText
        language: &answerLanguage {type: string, description: "One of the installation's languages, such as en, de or fr."}
        extension: {type: [object, "null"], properties: {at: *millis, reason: *text}}
        refusal:
          type: [object, "null"]
          properties: {at: *millis, reason: *text, byErasure: {type: boolean, description: "No controller refused it. The person's erasure ended it."}}
        closedAt: *optionalMillis
        erasedAt: *optionalMillis
        licet: {type: [object, "null"], description: What Licet has done about its own records., properties: {state: *taskState, at: *optionalMillis}}
        tasks: {type: array, items: {$ref: "#/components/schemas/Task"}}
        steps:
          type: array
          description: What has happened, each with its identity in the ledger. Empty for a subject.
          items: {type: object, properties: {identity: *text, step: *text, at: *millis, by: *text, application: *optionalText, outcome: *optionalText}}
    Report:
      type: object
      required: [from, to, events, violations, subjectsAffected, turnedCompliant, withdrawals, erasures, cases, trend, transfers]
      properties:
        from: *millis
        to: *millis
        timeZone: *text
        controller: *text
        events: &figure {type: [integer, "null"], description: "Null if it is about one to four people, or would give such a figure away."}
        violations: *figure
        subjectsAffected: *figure
        turnedCompliant: *figure
        withdrawals: *figure
        erasures: *figure
        requests: {type: object, description: Those received in the period., properties: {received: *figure, onTime: *figure, late: *figure}}
        cases: {type: object, properties: {opened: *count, closed: *count}}
        interval: {type: string, enum: [day, week, month, year]}
        trend: {type: array, items: {type: object, properties: {start: *millis, events: *figure, violations: *figure}}}
        transfers:
          type: object
          properties:
            events: *figure
            byRecipient: &figures {type: array, items: {type: object, properties: {label: *text, events: *figure}}}
            byPlace: *figures
            thirdCountries: {type: object, description: "Not known to be stored within the EU or the EEA, whoever got the data.", properties: {events: *figure}}
    Summary:
      type: object
      required: [userID, uses, otherEvents]
      properties:
        userID: *text
        uses:
          type: array
          items:
            type: object
            required: [process, use, events, violations, last, now]
            properties:
              id: {type: string, description: What the filter use takes.}
              unrestricted: {type: object, description: "While processing is restricted, the verdict without that."}
              process: *optionalText
              use: *policy
              events: *count
              violations: *count
              last: *millis
              now: {type: object, description: "The compliant, reason and explanation that this use would get now."}
        restricted: *flag
        otherEvents: {type: integer, description: Events of uses that did not fit.}
    BriefResult:
      type: object
      required: [userID, compliant, reason, checkedAt, cacheable]
      properties:
        userID: *text
        compliant: *flag
        reason: *text
        checkedAt: {type: integer}
        validUntil: *validUntil
        cacheable: {type: boolean, description: "It holds until validUntil, unless the caller's feed names the subject or the application."}
    Plan:
      description: What one application's file would change. It names nobody.
      type: object
      required: [process, added, removed, edits, stops, warnings]
      properties:
        process: *text
        policy: {type: [object, "null"], description: The record to write; null if the policy stays as it is.}
        details: {type: [object, "null"], description: The details to write; null if they stay as they are.}
        detailsTag: {type: string, description: The ETag of the details with which the file was compared.}
        added: *texts
        removed: *texts
        edits: {type: array, items: {type: object, properties: {field: *text, from: *text, to: *text}}}
        effect: {type: [object, "null"], description: The counts of a preview.}
        stops:
          type: array
          items: {type: object, properties: {kind: {type: string, enum: [loss, widening, basis, unknown-term, third-country]}, text: *text}}
        warnings: *texts
    Change:
      description: An item of the feed, and the body of a webhook.
      type: object
      required: [type, timestamp, data]
      properties:
        type: &changeType
          type: string
          enum: [consent.granted, consent.withdrawn, consent.expired, consent.objected, objection.lifted, subject.restricted, restriction.lifted,
                 subject.linked, subject.unlinked, subject.erased, policy.changed, request.opened, case.opened, ledger.checkpoint]
        timestamp: {type: string, description: "When it took effect, in ISO 8601."}
        data:
          type: object
          required: [changeID]
          properties:
            changeID: {type: string, description: The same whenever this change is sent again.}
            userIDs: {type: array, items: *text, description: Every ID that the change binds.}
            userID: *text
            version: *text
            consentID: {type: [string, "null"]}
            simplePolicies: &policyList {type: array, items: *policy}
            inForce: {type: boolean, description: False if the grant had already ended when it was sent.}
            expires: {type: [integer, "null"]}
            ended: *policyList
            withdraws: *policyList
            objections: *policyList
            incomplete: {type: boolean, description: A list was cut at 100 policies.}
            checkpoint: {type: string, description: The signed checkpoint of the ledger.}
    Webhook: &webhookSchema
      type: object
      required: [id, url, types, createdAt, backlog, state]
      properties:
        id: *text
        url: *text
        types: &changeTypes {type: array, items: *changeType}
        createdAt: *millis
        backlog: {type: integer, description: Records of the log that are yet to be sent or passed over.}
        state: {type: string, enum: [active, failing, stopped]}
        lastError: {type: [string, "null"]}
        lastErrorAt: {type: [integer, "null"]}
        secret: {type: string, description: Only in the reply that adds the webhook.}
    Mapping: &mappingSchema
      description: The query parameters of the same names.
      type: object
      required: [columns]
      properties: {columns: *text, purposes: *text, defaults: *text, values: *text, ignore: *text, timeFormat: *text, timeZone: *text}
    Health:
      type: object
      required: [status, services]
      properties:
        status: &state {type: string, enum: [up, down]}
        services: {type: object, additionalProperties: *state}
    Status:
      type: object
      required: [healthy, problems, instances, kafka, elasticsearch]
      properties:
        healthy: {type: boolean, description: Whether there are no problems.}
        problems: {type: array, items: *text}
        outdatedResults: &outdated {type: integer, description: Results that were judged by an earlier release's rules.}
        instances:
          type: array
          items:
            type: object
            required: [name, state, seenAt, vocabulary, services]
            properties:
              name: *text
              state: {type: string, enum: [ready, unready, silent]}
              seenAt: {type: integer, description: Epoch milliseconds.}
              vocabulary: *text
              services: {type: array, items: *text}
              disk: &disk
                type: object
                required: [node, freeBytes, totalBytes]
                properties: {node: *text, freeBytes: {type: integer}, totalBytes: {type: integer}}
        kafka:
          type: object
          required: [brokers, underReplicatedPartitions, offlinePartitions, disks, stages]
          properties:
            brokers: {type: integer}
            underReplicatedPartitions: {type: integer}
            offlinePartitions: {type: integer}
            disks: {type: array, items: *disk}
            stages:
              type: array
              items:
                type: object
                required: [group, topic, lag, ageSeconds, retentionSeconds]
                properties:
                  group: *text
                  topic: *text
                  lag: {type: [integer, "null"], description: Records not yet committed; null if Kafka did not tell.}
                  ageSeconds: {type: integer, description: Of the oldest of them; 0 if it came in the last 15 s.}
                  retentionSeconds: {type: [integer, "null"]}
        elasticsearch:
          type: object
          required: [health, nodes, disks]
          properties:
            health: {type: string, enum: [green, yellow, red, unreachable]}
            nodes: {type: integer}
            disks: {type: array, items: *disk}
            outdatedResults: *outdated

  parameters:
    subjectPath: &subjectPath {name: subject, in: path, required: true, schema: *text, description: The subject's ID.}
    applicationPath: &applicationPath {name: application, in: path, required: true, schema: *text, description: The application's ID.}
    idempotencyKey: &idempotencyKey {name: Idempotency-Key, in: header, schema: *text, description: "A write that is sent again with the same key has its effect once."}
    subject: &subject {name: subject, in: query, schema: *texts, description: A subject's ID.}
    process: &process {name: process, in: query, schema: *texts, description: An application's ID.}
    compliant: &compliant {name: compliant, in: query, schema: *flag, description: Passed or failed.}
    hasConsent: &hasConsent {name: hasConsent, in: query, schema: *flag, description: Permitted by consent.}
    reason: &reasons {name: reason, in: query, schema: {type: array, items: *reason}, description: The current verdict's reason.}
    firstReason: &firstReason {name: firstReason, in: query, schema: {type: array, items: *reason}, description: A revised result's first reason.}
    revised: &revised {name: revised, in: query, schema: *flag, description: The reason has changed since the first verdict.}
    type: &eventType {name: type, in: query, schema: *type, description: Stated or inferred.}
    eventID: &eventID {name: eventID, in: query, schema: *texts, description: An event's ID.}
    group: &group {name: group, in: query, schema: *texts, description: The ID of an event about many subjects.}
    traceID: &traceID {name: traceID, in: query, schema: *texts, description: A trace's ID.}
    case: &case {name: case, in: query, schema: *texts, description: A case's ID.}
    cause: &cause {name: cause, in: query, schema: {type: array, items: *reason}, description: "What bears on this event, as its badge and its case name it."}
    ended: &endedBy {name: ended, in: query, schema: {type: array, items: {type: string, enum: [withdrawn, expired]}}, description: An ended grant would have covered it.}
    use: &useID {name: use, in: query, schema: *texts, description: The ID of a use in a summary or in the record of processing.}
    dryRun: &dryRun {name: dryRun, in: query, schema: *flag, description: "Stores nothing, and says what the write would end and restore."}
    ifMatch: &ifMatch {name: If-Match, in: header, schema: *text, description: The ETag of an earlier reply. A write gets 412 if that state has changed.}
    exact: &exact {name: exact, in: query, schema: *flag, description: "Attribute filters find only their terms, and none under them."}
    people: &people {name: people, in: query, schema: *flag, description: Adds the numbers of subjects.}
    consent: &consent {name: consent, in: query, schema: *texts, description: A consent version that the event was judged under.}
    from: &from {name: from, in: query, schema: *time, description: The earliest time.}
    to: &to {name: to, in: query, schema: *time, description: The first time that is left out.}
    timeZone: &timeZone {name: timeZone, in: query, schema: *text, description: "The zone of times without an offset, such as Europe/Brussels."}
    data: &data {name: data, in: query, schema: *texts, description: &stated "The result has this term, or one under it."}
    processing: &processing {name: processing, in: query, schema: *texts, description: *stated}
    purpose: &purpose {name: purpose, in: query, schema: *texts, description: *stated}
    recipient: &recipient {name: recipient, in: query, schema: *texts, description: *stated}
    storage: &storage {name: storage, in: query, schema: *texts, description: *stated}
    limit: &limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}, description: Items a page.}
    cursor: &cursor {name: cursor, in: query, schema: *text, description: The previous page's next.}
    interval: &interval
      name: interval
      in: query
      schema: {type: string, enum: [minute, hour, day, week, month, year]}
      description: Adds a series of up to 5,000 buckets, by the calendar of timeZone (UTC by default).
    by: &by
      name: by
      in: query
      schema: {type: array, items: {type: string, enum: [process, purpose, data, processing, recipient, storage, reason]}}
      description: Adds a breakdown of up to 100 rows, most events first.
    at: &at {name: at, in: query, schema: *time, description: The time to look at; now by default.}
    versionFormat: &versionFormat {name: format, in: query, schema: {type: string, enum: [jsonl, turtle, jsonld], default: jsonl}, description: The file's format.}
    timeFormat: &timeFormat {name: timeFormat, in: query, schema: *text, description: "The pattern of a table's times, such as dd/MM/yyyy HH:mm."}
    charset: &charset {name: charset, in: query, schema: *text, description: The body's encoding.}
    subjectPrefix: &subjectPrefix {name: subjectPrefix, in: query, schema: *text, description: What to strip from a subject's IRI in RDF.}
    columns: &columns {name: columns, in: query, schema: *text, description: "A table's columns or paths in JSON, as field=Column,…"}
    purposes: &purposeColumns {name: purposes, in: query, schema: *text, description: "Columns that each grant one purpose, as Column=purpose,…"}
    mapping: &mapping {name: mapping, in: query, schema: *text, description: The application whose saved mapping to use.}
    defaults: &defaults {name: defaults, in: query, schema: *text, description: "Fields that a table lacks, as field=value,…"}
    values: &values {name: values, in: query, schema: *text, description: "What a table's cells mean, as Text=meaning,…"}
    ignore: &ignore {name: ignore, in: query, schema: *text, description: "A table's columns to pass over; * for all that hold no field."}
    owlSubject: &owlSubject {name: subject, in: query, schema: *text, description: An OWL document's subject.}
    owlApplication: &owlApplication {name: application, in: query, schema: *text, description: An OWL document's application.}
    owlTimestamp: &owlTimestamp {name: timestamp, in: query, schema: *time, description: An OWL document's time.}
    owlConsentID: &owlConsentID {name: consentID, in: query, schema: *text, description: An OWL document's consentID.}

  requestBodies:
    Events: &events
      required: true
      description: One event or many, in up to 64 MiB.
      content:
        application/json:
          schema: {oneOf: [&event {$ref: "#/components/schemas/Event"}, {type: array, items: *event}]}
        application/x-ndjson: &document {schema: *text}
        text/csv: *document
        text/turtle: *document
        application/ld+json: &jsonLd {schema: {type: [object, array]}}
        application/cloudevents+json: &anyObject {schema: {type: object}}
        application/cloudevents-batch+json: &anyList {schema: {type: array}}
    Versions: &newVersions
      required: true
      description: Up to 64 MiB. PUT takes exactly one record.
      content:
        application/json:
          schema: {oneOf: [&newVersion {$ref: "#/components/schemas/NewVersion"}, {type: array, items: *newVersion}]}
        application/x-ndjson: *document
        text/csv: *document
        text/turtle: *document
        application/ld+json: *jsonLd
        application/cloudevents+json: *anyObject
        application/cloudevents-batch+json: *anyList
        text/owl-functional: *document
        text/owl-manchester: *document
        application/owl+xml: *document
        application/rdf+xml: *document

  responses:
    Problem: &problem
      description: 400 for bad input, 401 without a good token, 403 for the wrong role or subject. With Retry-After, 429 for a caller over its limit, and 503 while a server is away or the instance is busy or stopping.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Intake: &intake
      description: The accepted records are stored durably. If none is acceptable, the status is 400.
      content: {application/json: {schema: {$ref: "#/components/schemas/Intake"}}}
    ResultPage: &resultPage
      description: Newest first, with the exact total.
      content: {application/json: {schema: {$ref: "#/components/schemas/ResultPage"}}}
    Statistics: &statistics
      description: Exact counts.
      content: {application/json: {schema: {$ref: "#/components/schemas/Statistics"}}}
    Standing: &standing
      description: What is in force.
      content: {application/json: {schema: {$ref: "#/components/schemas/Standing"}}}
    History: &history
      description: Every version.
      content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}
    Stored: &stored
      description: The version that was stored.
      content: {application/json: {schema: *version}}
    VersionFile: &versionFile
      description: Streamed. A failure midway cuts the connection.
      content: {application/x-ndjson: *document, text/turtle: *document, application/ld+json: *jsonLd}
    Sparql: &sparql
      description: In the format that the Accept header asks for.
      content:
        application/sparql-results+json: {schema: {type: object, required: [head]}}
        application/sparql-results+xml: *document
        text/csv: *document
        text/tab-separated-values: *document
        text/turtle: *document
        application/n-triples: *document
        application/rdf+xml: *document
    Health: &health
      description: The state of each service in this process.
      content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}

paths:
  /v1/events:
    get:
      tags: [Events]
      operationId: listEvents
      summary: List results
      description: A filter that is repeated matches any of its values.
      x-roles: &readers [subject, controller, admin]
      x-audit: read
      parameters: &paged [*subject, *process, *compliant, *hasConsent, *reasons, *firstReason, *eventID, *group, *traceID, *case, *cause, *endedBy, *useID, *exact, *revised, *eventType,
                          *consent, *from, *to, *timeZone, *data, *processing, *purpose, *recipient, *storage, *limit, *cursor]
      responses: {"200": *resultPage, default: *problem}
    post:
      tags: [Events]
      operationId: sendEvents
      summary: Send events to be judged
      x-roles: [application, admin]
      x-audit: none
      parameters: &reading [*timeZone, *timeFormat, *charset, *subjectPrefix, *columns, *purposeColumns, *mapping, *defaults, *values, *ignore,
                            *owlSubject, *owlApplication, *owlTimestamp, *owlConsentID]
      requestBody: *events
      responses: {"200": *intake, default: *problem}
  /v1/logs:
    post:
      tags: [Events]
      operationId: sendLogs
      summary: Send OpenTelemetry logs, of which those with user.id are events
      x-roles: [application, admin]
      x-audit: none
      requestBody:
        required: true
        description: An ExportLogsServiceRequest of OTLP, plain or gzipped, in up to 1 GiB.
        content: &otlp {application/json: *anyObject, application/x-protobuf: {schema: {contentMediaType: application/x-protobuf}}}
      responses:
        "200": {description: "An ExportLogsServiceResponse, whose partialSuccess counts the refused records.", content: *otlp}
        default: {description: "A google.rpc.Status in the request's encoding. An exporter tries again after 429 and 503.", content: *otlp}
  /v1/subjects/{subject}/events:
    parameters: [*subjectPath]
    get:
      tags: [Events]
      operationId: listSubjectEvents
      summary: List one subject's results
      x-roles: *readers
      x-audit: read
      parameters: *paged
      responses: {"200": *resultPage, default: *problem}
  /v1/events/stream:
    get:
      tags: [Events]
      operationId: streamEvents
      summary: Follow new results
      x-roles: *readers
      x-audit: read
      parameters: [*subject, *process, *compliant, *hasConsent, *reasons, *firstReason, *eventID, *group, *traceID, *case, *cause, *endedBy, *useID, *exact, *revised, *eventType, *consent,
                   *from, *to, *timeZone, *data, *processing, *purpose, *recipient, *storage]
      responses:
        "200":
          description: >-
            Server-sent events. The data of "result" is a Result. That of "missed" is {"results": n}, the number that the
            client was too slow for.
          content: {text/event-stream: *document}
        default: *problem
  /v1/export:
    get:
      tags: [Events]
      operationId: exportEvents
      summary: Export results
      x-roles: *readers
      x-audit: export
      x-long: true
      parameters: [{name: format, in: query, schema: {type: string, enum: [jsonl, csv, turtle, jsonld], default: jsonl}, description: The file's format.},
                   *subject, *process, *compliant, *hasConsent, *reasons, *firstReason, *eventID, *group, *traceID, *case, *cause, *endedBy, *useID, *exact, *revised, *eventType, *consent,
                   *from, *to, *timeZone, *data, *processing, *purpose, *recipient, *storage]
      responses:
        "200":
          description: The results as they were when the request came, in no set order. A failure midway cuts the connection.
          content: {application/x-ndjson: *document, text/csv: *document, text/turtle: *document, application/ld+json: *jsonLd}
        default: *problem
  /v1/rejected:
    get:
      tags: [Events]
      operationId: listRejected
      summary: List records that were refused from topics
      x-roles: &controller [controller, admin]
      x-audit: read
      parameters: [*limit, *cursor]
      responses:
        "200": {description: Newest first., content: {application/json: {schema: {$ref: "#/components/schemas/RefusedPage"}}}}
        default: *problem

  /v1/stats:
    get:
      tags: [Statistics]
      operationId: getStatistics
      summary: Count results and consents
      x-roles: *readers
      x-audit: read-if-narrowed
      parameters: &counted [*interval, *by, *people, *subject, *process, *compliant, *hasConsent, *reasons, *firstReason, *eventID, *group, *traceID, *case, *cause, *endedBy, *useID, *exact, *revised,
                            *eventType, *consent, *from, *to, *timeZone, *data, *processing, *purpose, *recipient, *storage]
      responses: {"200": *statistics, default: *problem}
  /v1/subjects/{subject}/stats:
    parameters: [*subjectPath]
    get:
      tags: [Statistics]
      operationId: getSubjectStatistics
      summary: Count one subject's results and consents
      x-roles: *readers
      x-audit: read
      parameters: *counted
      responses: {"200": *statistics, default: *problem}

  /v1/consents/gap:
    delete:
      tags: [Operations]
      operationId: acknowledgeGap
      summary: Let checks and verdicts go on after records of full-policies have expired unread
      x-roles: [admin]
      x-audit: write
      responses:
        "200":
          description: The gap that is now closed. If there is none, the status is 404.
          content: {application/json: {schema: {type: object, properties: {foundAt: *millis, records: *count}}}}
        default: *problem
  /v1/consents:
    parameters: [*idempotencyKey]
    get:
      tags: [Consents]
      operationId: exportConsents
      summary: Export every version of every consent
      x-roles: *controller
      x-audit: export
      x-long: true
      parameters: [*versionFormat]
      responses: {"200": *versionFile, default: *problem}
    post:
      tags: [Consents]
      operationId: sendConsents
      summary: Record consents
      x-roles: &askers [application, controller, admin]
      x-audit: write
      x-banners: true
      parameters: *reading
      requestBody: *newVersions
      responses: {"200": *intake, default: *problem}
  /v1/subjects/{subject}/consent:
    parameters: [*subjectPath, *idempotencyKey, *ifMatch]
    get:
      tags: [Consents]
      operationId: getConsent
      summary: Show a subject's consent
      x-roles: *readers
      x-audit: read
      parameters: [*at, *timeZone]
      responses: {"200": *standing, default: *problem}
    put:
      tags: [Consents]
      operationId: putConsent
      summary: Record a new version
      x-roles: &everyone [subject, application, controller, admin]
      x-audit: write
      x-banners: true
      parameters: &writing [*dryRun, *timeZone, *timeFormat, *charset, *subjectPrefix, *columns, *purposeColumns, *mapping, *defaults, *values, *ignore,
                            *owlSubject, *owlApplication, *owlTimestamp, *owlConsentID]
      requestBody: *newVersions
      responses:
        "200":
          description: The version that was stored or, for a decision on a notice, each of them.
          content: {application/json: {schema: {anyOf: [*version, {$ref: "#/components/schemas/Decided"}]}}}
        default: *problem
    delete:
      tags: [Consents]
      operationId: withdrawConsent
      summary: Withdraw one consent, or every grant
      x-roles: *everyone
      x-audit: write
      parameters: [{name: consentID, in: query, schema: *text, description: The one consent to withdraw.}, *dryRun]
      responses: {"200": *stored, default: *problem}
  /v1/subjects/{subject}/consent/history:
    parameters: [*subjectPath]
    get:
      tags: [Consents]
      operationId: getConsentHistory
      summary: List a subject's versions
      x-roles: *readers
      x-audit: read
      responses: {"200": *history, default: *problem}
  /v1/subjects/{subject}/links:
    parameters: [*subjectPath]
    get:
      tags: [Consents]
      operationId: listLinks
      summary: List a person's other IDs
      x-roles: *readers
      x-audit: read
      responses:
        "200":
          description: The IDs that are linked now, directly or not.
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items:
                    type: array
                    items: {type: object, required: [id, shared, since], properties: {id: *text, shared: *flag, since: *millis}}
                  sharedBy: {type: array, items: *text, description: The IDs that share this one. A subject's token does not get them.}
        default: *problem
  /v1/subjects/{subject}/links/{other}:
    parameters:
      - *subjectPath
      - {name: other, in: path, required: true, schema: *text, description: The other ID.}
      - *idempotencyKey
      - *ifMatch
      - *dryRun
    put:
      tags: [Consents]
      operationId: link
      summary: Link another ID, for which an application needs the right to link
      x-roles: *askers
      x-audit: write
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {shared: *flag, timestamp: *time, evidence: {description: Any JSON.}}}
      responses: {"200": *stored, default: *problem}
    delete:
      tags: [Consents]
      operationId: unlink
      summary: Unlink another ID
      x-roles: [subject, application, controller, admin]
      x-audit: write
      responses: {"200": *stored, default: *problem}
  /v1/subjects/{subject}/restriction:
    parameters: [*subjectPath, *idempotencyKey, *ifMatch, *dryRun]
    put:
      tags: [Rights]
      operationId: restrict
      summary: Restrict processing (GDPR Art. 18)
      x-roles: *readers
      x-audit: restriction
      requestBody:
        content: {application/json: {schema: {type: object, properties: {reason: *text}}}}
      responses: {"200": *stored, default: *problem}
    delete:
      tags: [Rights]
      operationId: liftRestriction
      summary: Lift the restriction
      x-roles: *readers
      x-audit: restriction
      responses: {"200": *stored, default: *problem}
  /v1/notices:
    get:
      tags: [Notices]
      operationId: listNotices
      summary: List the notices, or export every version
      x-roles: *controller
      x-audit: none
      parameters: [{name: format, in: query, schema: {type: string, enum: [json, jsonl]}, description: "With jsonl, every version of each."}]
      responses:
        "200":
          description: The current version of each.
          content:
            application/json: &noticeList {schema: {type: object, required: [items], properties: {items: {type: array, items: &noticeVersion {$ref: "#/components/schemas/NoticeVersion"}}, total: *count}}}
            application/x-ndjson: *document
        default: *problem
  /v1/notices/{notice}:
    parameters: [&noticePath {name: notice, in: path, required: true, schema: *text, description: The notice's ID.}]
    get:
      tags: [Notices]
      operationId: getNotice
      summary: Show a notice, to any origin
      security: []
      parameters: [{name: version, in: query, schema: *text, description: Another version than the current one.}]
      responses: {"200": {description: The version., content: {application/json: {schema: *noticeVersion}}}, default: *problem}
    put:
      tags: [Notices]
      operationId: putNotice
      summary: Publish a version, unless it is unchanged
      x-roles: [planner, controller, admin]
      x-audit: write
      parameters: [*ifMatch, {name: dryRun, in: query, schema: *flag, description: "Publishes nothing, and counts the people who would be outdated."}]
      requestBody: {content: {application/json: {schema: *notice}}}
      responses:
        "200":
          description: The version, and the choices that are wider than before.
          content: {application/json: {schema: {type: object, required: [notice, version, changed, wider], properties: {
            notice: *text, version: *text, changed: *flag, wider: *texts, dryRun: *flag, outdated: *count, content: {type: object}, warnings: *warnings}}}}
        default: *problem
  /v1/notices/{notice}/history:
    parameters: [*noticePath]
    get:
      tags: [Notices]
      operationId: getNoticeHistory
      summary: List a notice's versions
      x-roles: *controller
      x-audit: none
      responses: {"200": {description: Oldest first., content: {application/json: *noticeList}}, default: *problem}
  /v1/notices/{notice}/retire:
    parameters: [*noticePath]
    post:
      tags: [Notices]
      operationId: retireNotice
      summary: Retire a version, and end its grants
      x-roles: *controller
      x-audit: write
      x-long: true
      parameters:
        - {name: version, in: query, required: true, schema: *text, description: The version to retire.}
        - {name: at, in: query, schema: *time, description: An earlier time than now.}
        - *timeZone
        - *ifMatch
      responses:
        "200":
          description: How many grants this request ended.
          content: {application/json: {schema: {type: object, required: [retiredAt, ended], properties: {notice: *text, version: *text, retiredAt: *millis, ended: *count}}}}
        default: *problem
  /v1/notices/{notice}/outdated:
    parameters: [*noticePath]
    get:
      tags: [Notices]
      operationId: listOutdated
      summary: List the people to ask again
      x-roles: *askers
      x-audit: read
      x-long: true
      responses: {"200": {description: A line with the userID of each., content: {application/x-ndjson: *document}}, default: *problem}
  /v1/notices/{notice}/answers:
    parameters: [*noticePath]
    get:
      tags: [Notices]
      operationId: countAnswers
      summary: Count how each choice is answered
      x-roles: *controller
      x-audit: none
      x-long: true
      responses:
        "200":
          description: By choice, the people in each state and the answers of each day in UTC.
          content:
            application/json:
              schema:
                type: object
                properties:
                  version: *text
                  choices:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        people: {type: object, additionalProperties: *count}
                        days: {type: array, items: {type: object, properties: {day: *text, "yes": *count, "no": *count}}}
        default: *problem
  /v1/subjects/{subject}/notices:
    parameters: [*subjectPath]
    get:
      tags: [Notices]
      operationId: listChoices
      summary: Show every notice with a person's answers
      x-roles: *readers
      x-audit: read
      responses:
        "200":
          description: One item for each notice that has a current version.
          content: {application/json: {schema: {type: object, required: [items], properties: {items: {type: array, items: &choices {$ref: "#/components/schemas/Choices"}}}}}}
        default: *problem
  /v1/subjects/{subject}/notices/{notice}:
    parameters: [*subjectPath, *noticePath]
    get:
      tags: [Notices]
      operationId: getChoices
      summary: Tell whether to ask a person
      x-roles: *everyone
      x-audit: check # A banner asks at every page view, as an application asks for a check.
      x-banners: true
      responses: {"200": {description: The state of each choice., content: {application/json: {schema: *choices}}}, default: *problem}
  /v1/subjects/{subject}/unsubscribe:
    parameters: [*subjectPath]
    post:
      tags: [Notices]
      operationId: makeUnsubscribeLink
      summary: Make the link that withdraws one choice
      x-roles: *everyone
      x-audit: none
      x-banners: true
      requestBody: {content: {application/json: {schema: {type: object, required: [notice, choice], properties: {notice: *text, choice: *text}}}}}
      responses: {"200": {description: It does not expire., content: {application/json: {schema: {type: object, required: [url], properties: {url: *text}}}}}, default: *problem}
  /v1/confirmations:
    post:
      tags: [Notices]
      operationId: confirm
      summary: Confirm a pending yes
      security: []
      requestBody: {content: {application/json: {schema: {type: object, required: [token], properties: {token: *text}}}}}
      responses:
        "200":
          description: The grant is in force. A token that is used, cancelled or too old gets 410.
          content: {application/json: {schema: {type: object, properties: {notice: *text, choice: *text, confirmedAt: *millis}}}}
        default: *problem
  /v1/confirmations/{token}:
    parameters: &linkParameters
      - {name: token, in: path, required: true, schema: *text, description: From the link.}
      - {name: language, in: query, schema: *text, description: The page's language.}
    get:
      tags: [Notices]
      operationId: showConfirmation
      summary: Show the button that confirms
      security: []
      responses: &linkPage {"200": {description: A page., content: {text/html: *document}}}
    post:
      tags: [Notices]
      operationId: pressConfirmation
      summary: Confirm by that button
      security: []
      responses: *linkPage
  /v1/unsubscribe/{token}:
    parameters: *linkParameters
    get:
      tags: [Notices]
      operationId: showUnsubscribe
      summary: Show the button that withdraws
      security: []
      responses: *linkPage
    post:
      tags: [Notices]
      operationId: unsubscribe
      summary: Withdraw the choice, as RFC 8058 asks
      security: []
      responses: *linkPage
  /v1/sparql:
    get:
      tags: [Consents]
      operationId: getSparql
      summary: Query the consents in SPARQL 1.1
      x-roles: *controller
      x-audit: read
      x-long: true
      parameters: &sparqlParameters
        - {name: query, in: query, schema: *text, description: "SELECT, ASK, CONSTRUCT or DESCRIBE, without SERVICE."}
        - {name: default-graph-uri, in: query, schema: *texts, description: &protocol As in the SPARQL protocol.}
        - {name: named-graph-uri, in: query, schema: *texts, description: *protocol}
        - {name: update, in: query, schema: *text, description: "Always refused, since the endpoint is read-only."}
        - {name: format, in: query, schema: *text, description: &tolerated Some clients send it; the Accept header decides.}
        - {name: output, in: query, schema: *text, description: *tolerated}
        - {name: results, in: query, schema: *text, description: *tolerated}
      responses: {"200": *sparql, default: *problem}
    post:
      tags: [Consents]
      operationId: postSparql
      summary: Query the consents, with the query in the body
      x-roles: *controller
      x-audit: read
      x-long: true
      parameters: *sparqlParameters
      requestBody:
        required: true
        content:
          application/sparql-query: *document
          application/x-www-form-urlencoded: {schema: {type: object, required: [query], properties: {query: *text}}}
      responses: {"200": *sparql, default: *problem}

  /v1/applications:
    get:
      tags: [Applications]
      operationId: exportApplications
      summary: Export every version of every application's policy
      x-roles: *controller
      x-audit: none
      x-long: true
      parameters: [*versionFormat]
      responses: {"200": *versionFile, default: *problem}
    post:
      tags: [Applications]
      operationId: sendApplications
      summary: Register applications' policies
      x-roles: *controller
      x-audit: write
      parameters: *reading
      requestBody: *newVersions
      responses: {"200": *intake, default: *problem}
  /v1/applications/{application}/policy:
    parameters: [*applicationPath, *ifMatch]
    get:
      tags: [Applications]
      operationId: getPolicy
      summary: Show an application's policy
      x-roles: *controller
      x-audit: none
      parameters: [*at, *timeZone]
      responses: {"200": *standing, default: *problem}
    put:
      tags: [Applications]
      operationId: putPolicy
      summary: Register a new version
      x-roles: *controller
      x-audit: write
      parameters: *writing
      requestBody: *newVersions
      responses: {"200": *stored, default: *problem}
    delete:
      tags: [Applications]
      operationId: withdrawPolicy
      summary: End an application's policy
      parameters: [*dryRun]
      x-roles: *controller
      x-audit: write
      responses: {"200": *stored, default: *problem}
  /v1/applications/{application}/policy/history:
    parameters: [*applicationPath]
    get:
      tags: [Applications]
      operationId: getPolicyHistory
      summary: List an application's versions
      x-roles: *controller
      x-audit: none
      responses: {"200": *history, default: *problem}

  /v1/check:
    post:
      tags: [Checks]
      operationId: check
      summary: Judge events without storing them
      x-roles: *askers
      x-audit: check
      parameters: [{name: brief, in: query, schema: *flag, description: Gives only what a cache needs of each result.},
                   *timeZone, *timeFormat, *charset, *subjectPrefix, *columns, *purposeColumns, *mapping, *defaults, *values, *ignore,
                   *owlSubject, *owlApplication, *owlTimestamp, *owlConsentID]
      requestBody: *events
      responses:
        "200":
          description: One result for one object, and otherwise a list of up to 10,000.
          content:
            application/json:
              schema: {oneOf: [*result, *results, &brief {$ref: "#/components/schemas/BriefResult"}, {type: array, minItems: 1, items: *brief}]}
        default: *problem
  /v1/filter:
    post:
      tags: [Checks]
      operationId: filter
      summary: Keep the IDs for whom a check says compliant
      x-roles: *askers
      x-audit: check
      x-long: true
      parameters:
        - {name: process, in: query, required: true, schema: *text, description: The application that is to use the data.}
        - {name: data, in: query, schema: *texts, description: &narrowing "Narrows the use, which otherwise is the application's whole policy."}
        - {name: processing, in: query, schema: *texts, description: *narrowing}
        - {name: purpose, in: query, schema: *texts, description: *narrowing}
        - {name: recipient, in: query, schema: *texts, description: *narrowing}
        - {name: storage, in: query, schema: *texts, description: *narrowing}
      requestBody: {description: "Any number of IDs, one to a line.", content: {text/plain: *document}}
      responses:
        "200": {description: "The permitted lines, in their order. The headers Licet-Checked, Licet-Permitted and Licet-Undecided have the counts.", content: {text/plain: *document}}
        default: *problem
  /v1/audience:
    post:
      tags: [Checks]
      operationId: getAudience
      summary: List the subjects who now permit a policy
      x-roles: *askers
      x-audit: read
      x-long: true
      parameters:
        - name: process
          in: query
          schema: *text
          description: The application whose policy fills in what the body leaves out. An application's token must give it, here or in the body.
        - {name: subject, in: query, schema: *text, description: Asks about this subject alone.}
        - name: missing
          in: query
          schema: {type: string, enum: [any, some], default: any}
          description: With some, an attribute that is left out may be as one of the subject's policies has it, and each line lists those ways.
      requestBody: {content: {application/json: {schema: *policy}}}
      responses:
        "200": {description: 'One {"userID": …} a line for each person, with "userIDs" if they have several. If any subject is left out, a last line has "incomplete" and "leftOut".', content: {application/x-ndjson: *document}}
        default: *problem

  /v1/subjects/{subject}/export:
    parameters: [*subjectPath]
    get:
      tags: [Rights]
      operationId: exportSubject
      summary: Export everything held about a subject
      x-roles: *readers
      x-audit: export
      x-long: true
      parameters: [{name: format, in: query, schema: {type: string, enum: [json, html], default: json}, description: For programs or for people.}, *timeZone]
      responses:
        "200":
          description: Streamed, newest first. A failure midway cuts the connection.
          content: {application/json: {schema: {$ref: "#/components/schemas/SubjectExport"}}, text/html: *document}
        default: *problem
  /v1/subjects/{subject}:
    parameters: [*subjectPath, *idempotencyKey]
    delete:
      tags: [Rights]
      operationId: eraseSubject
      summary: Erase a subject
      x-roles: *readers
      x-audit: erasure
      responses:
        "200": {description: What is gone and what will be., content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}
        "202":
          description: A legal hold stands. The erasure is carried out when it is lifted.
          content:
            application/json:
              schema: &waiting
                type: [object, "null"]
                required: [userID, deferred, requestedAt, detail]
                properties: {userID: *text, deferred: *flag, requestedAt: *time, detail: *text}
        default: *problem
  /v1/erasures:
    get:
      tags: [Rights]
      operationId: listErasures
      summary: List the receipts of a subject's erasures, and any erasure that waits
      x-roles: *readers
      x-audit: read
      parameters: [{name: subject, in: query, schema: *text, description: "The subject's ID, which a subject's own token need not give."}]
      responses:
        "200":
          description: The latest receipt comes first.
          content:
            application/json:
              schema:
                type: object
                required: [items, waiting]
                properties: {items: {type: array, items: {$ref: "#/components/schemas/Receipt"}}, waiting: *waiting}
        default: *problem
  /v1/subjects/{subject}/hold:
    parameters: [*subjectPath, *ifMatch]
    get:
      tags: [Rights]
      operationId: getHold
      summary: Show a subject's legal hold
      x-roles: *controller
      x-audit: read
      responses:
        "200": &hold
          description: The hold as it stands now.
          content: {application/json: {schema: {$ref: "#/components/schemas/Hold"}}}
        default: *problem
    put:
      tags: [Rights]
      operationId: placeHold
      summary: Place a legal hold, which defers erasure
      x-roles: *controller
      x-audit: hold
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [reason], properties: {reason: *text}}}}
      responses: {"200": *hold, default: *problem}
    delete:
      tags: [Rights]
      operationId: liftHold
      summary: Lift the hold, and carry out an erasure that waited for it
      x-roles: *controller
      x-audit: hold
      responses: {"200": *hold, default: *problem}
  /v1/subjects/{subject}/consent/receipt:
    parameters: [*subjectPath]
    get:
      tags: [Rights]
      operationId: getConsentReceipt
      summary: Get a consent's receipt by ISO/IEC TS 27560
      x-roles: *readers
      x-audit: export
      parameters: [{name: version, in: query, schema: *text, description: The version's identity. The latest by default.}]
      responses:
        "200":
          description: The receipt in DPV's JSON-LD, with its proof.
          content:
            application/ld+json:
              schema:
                type: object
                required: ["@context", "@type", "dpv:hasRecordOfActivity", proof]
                properties: {proof: {$ref: "#/components/schemas/Proof"}}
        default: *problem
  /v1/ledger:
    get:
      tags: [Ledger]
      operationId: getLedger
      summary: Show the ledger's state
      x-roles: *controller
      x-audit: none
      responses:
        "200":
          description: The ledger as it is now.
          content:
            application/json:
              schema:
                type: object
                required: [state, origin, size, lastEntryAt, key, checkpoint]
                properties:
                  state: {type: string, enum: [complete, upgrading]}
                  origin: *text
                  size: *count
                  lastEntryAt: {type: [integer, "null"]}
                  key: *text
                  checkpoint: *text
        default: *problem
  /v1/ledger/key:
    get:
      tags: [Ledger]
      operationId: getLedgerKey
      summary: Get the key that verifies checkpoints
      security: []
      responses: {"200": {description: One line in the form of signed notes., content: {text/plain: *document}}}
  /v1/ledger/checkpoint:
    get:
      tags: [Ledger]
      operationId: getCheckpoint
      summary: Get the latest signed checkpoint
      security: []
      responses:
        "200": {description: A checkpoint as C2SP defines it., content: {text/plain: *document}}
        default: *problem
  /v1/ledger/consistency:
    get:
      tags: [Ledger]
      operationId: getConsistencyProof
      summary: Prove that the ledger has only grown between two checkpoints
      security: []
      parameters:
        - {name: from, in: query, required: true, schema: *count, description: The earlier checkpoint's size.}
        - {name: to, in: query, schema: *count, description: The later one's. The present size by default.}
      responses:
        "200":
          description: A consistency proof by RFC 6962, in Base64.
          content: {application/json: {schema: {type: object, required: [hashes], properties: {hashes: *texts}}}}
        default: *problem
  /v1/ledger/proof:
    get:
      tags: [Ledger]
      operationId: getProof
      summary: Prove that a record is in the ledger
      x-roles: *readers
      x-audit: read
      parameters:
        - {name: identity, in: query, required: true, schema: *text, description: "That of a result, a version, an erasure or an audit entry."}
      responses:
        "200": {description: "The proof. If the stored record is not the committed one, the answer is 409.", content: {application/json: {schema: {$ref: "#/components/schemas/Proof"}}}}
        default: *problem
  /v1/ledger/evidence:
    get:
      tags: [Ledger]
      operationId: getEvidence
      summary: Get the evidence for one event
      x-roles: *controller
      x-audit: export
      x-long: true
      parameters: [{name: identity, in: query, required: true, schema: *text, description: The result's.}]
      responses:
        "200":
          description: The result, the versions that it names, and their proofs.
          content:
            application/json:
              schema:
                type: object
                required: [exportedAt, result, versions, proofs, missing]
                properties:
                  exportedAt: *millis
                  result: {$ref: "#/components/schemas/Result"}
                  versions: *versions
                  proofs: {$ref: "#/components/schemas/Proofs"}
                  signature: *signature
                  missing: {type: array, description: Versions that the result names and that are not stored., items: {type: object, properties: {version: *text}}}
        default: *problem
  /v1/audit:
    get:
      tags: [Rights]
      operationId: listAudit
      summary: List who asked for personal data
      x-roles: *controller
      x-audit: none
      parameters: [*subject, *from, *to, *timeZone, *limit, *cursor]
      responses:
        "200": {description: Newest first., content: {application/json: {schema: {$ref: "#/components/schemas/AuditPage"}}}}
        default: *problem

  /v1/me:
    get:
      tags: [Tokens]
      operationId: getCaller
      summary: Show whose token this is
      x-roles: [subject, application, planner, controller, admin]
      x-audit: none
      x-banners: true
      responses:
        "200":
          description: A subject's name is the subject's ID.
          content: {application/json: {schema: {type: object, required: [role, name], properties: {role: *role, name: *text, applications: *texts}}}}
        default: *problem
  /v1/revocations:
    post:
      tags: [Tokens]
      operationId: revokeToken
      summary: Revoke a token
      description: Only an admin may revoke a token other than the request's own.
      x-roles: [subject, application, planner, controller, admin]
      x-audit: none
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [token], properties: {token: *text}}}}
      responses:
        "200":
          description: The token no longer works.
          content:
            application/json:
              schema: {type: object, required: [tokenID, expires], properties: {tokenID: *text, expires: *millis}}
        default: *problem

  /v1/rechecks:
    post:
      tags: [Operations]
      operationId: recheck
      summary: Have stored events judged again
      x-roles: *controller
      x-audit: recheck
      parameters: [*from, *to, *timeZone, {name: reason, in: query, schema: *reason, description: Only results with this reason.}]
      responses:
        "202":
          description: The path at which to ask whether it is done.
          content: {application/json: {schema: {type: object, required: [progress], properties: {progress: *text}}}}
        default: *problem
  /v1/rechecks/{position}:
    parameters: [{name: position, in: path, required: true, schema: *text, description: The end of a recheck's progress path.}]
    get:
      tags: [Operations]
      operationId: getRecheck
      summary: Whether a recheck is done
      x-roles: *controller
      x-audit: none
      responses:
        "200":
          description: Done once its revisions can be found.
          content: {application/json: {schema: {type: object, required: [done], properties: {done: *flag}}}}
        default: *problem
  /v1/terms:
    get:
      tags: [Operations]
      operationId: listTerms
      summary: List the terms of each attribute
      x-roles: [subject, application, planner, controller, admin]
      x-audit: none
      responses:
        "200": {description: With labels and parents., content: {application/json: {schema: {$ref: "#/components/schemas/Terms"}}}}
        default: *problem
  /v1/words:
    post:
      tags: [Operations]
      operationId: putIntoWords
      summary: Put policies and uses into plain words, in the language of Accept-Language
      x-roles: [subject, application, planner, controller, admin]
      x-audit: none
      x-offline: true
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: array
              items:
                type: object
                description: Has one of the two. A policy allows any member of a list, and a use used all of them.
                properties: {policy: {$ref: "#/components/schemas/Policy"}, use: {$ref: "#/components/schemas/Policy"}}
      responses:
        "200":
          description: In the order of the request.
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [headline, conditions, attributes]
                  properties:
                    headline: *text
                    conditions: *text
                    attributes: {type: object, additionalProperties: *text}
                    problem: {type: string, description: Why this one has no words.}
        default: *problem
  /v1/vocabularies/{version}:
    parameters: [{name: version, in: path, required: true, schema: *text, description: As a result names it.}]
    get:
      tags: [Operations]
      operationId: getVocabulary
      summary: Download the files of a vocabulary
      x-roles: *controller
      x-audit: none
      responses:
        "200": {description: The files that were added to the built-in vocabulary., content: {application/zip: {}}}
        default: *problem
  /v1/cases:
    get:
      tags: [Cases]
      operationId: listCases
      summary: List cases, with most events first
      x-roles: *controller
      x-audit: none
      x-long: true
      parameters:
        - {name: state, in: query, schema: {type: array, items: *caseState}, description: Any by default.}
        - {name: assignee, in: query, schema: *text, description: Whom they are assigned to.}
        - &fewer {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 25}, description: Items a page.}
        - *process
        - *reasons
        - *cursor
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: *page
                properties:
                  items: {type: array, items: *caseSchema}
                  total: *count
                  next: *next
                  ungrouped: {type: integer, description: Violations that are in no case until they have been rechecked.}
        default: *problem
  /v1/cases/{id}:
    parameters: [&casePath {name: id, in: path, required: true, schema: *text, description: The case's ID.}, *idempotencyKey]
    get:
      tags: [Cases]
      operationId: getCase
      summary: Show a case
      x-roles: *controller
      x-audit: none
      responses: &oneCase {"200": {description: The case., content: {application/json: {schema: *caseSchema}}}, default: *problem}
    patch:
      tags: [Cases]
      operationId: changeCase
      summary: Set a case's state or assignee, or add a note
      x-roles: *controller
      x-audit: write
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, properties: {state: *caseState, assignee: *optionalText, note: *text}}}}
      responses: *oneCase
  /v1/cases/{id}/notes/{note}:
    parameters: [*casePath, {name: note, in: path, required: true, schema: *text, description: The note's ID.}]
    delete:
      tags: [Cases]
      operationId: deleteNote
      summary: Delete a note
      x-roles: *controller
      x-audit: write
      responses: *oneCase
  /v1/applications/{application}/policy/preview:
    parameters: [*applicationPath]
    post:
      tags: [Applications]
      operationId: previewPolicy
      summary: Show what a new policy would change, and store nothing
      x-roles: *controller
      x-audit: read
      x-long: true
      requestBody: {required: true, content: {application/json: {schema: {anyOf: [*newVersion, *policy]}}}}
      responses:
        "200": {description: Its effect on subjects and on 30 days' events., content: {application/json: {schema: {$ref: "#/components/schemas/Preview"}}}}
        default: *problem
  /v1/plan:
    get:
      tags: [Applications]
      operationId: listPlanned
      summary: Name the applications that have a policy in force
      x-roles: &planners [planner, controller, admin]
      x-audit: none
      responses:
        "200": {description: Their names., content: {application/json: {schema: {type: object, properties: {applications: *texts}}}}}
        default: *problem
    post:
      tags: [Applications]
      operationId: plan
      summary: Compare an application's policy and details with those in force, and store nothing
      x-roles: *planners
      x-audit: read
      x-long: true
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [process, simplePolicies]}}}}
      responses:
        "200": {description: "The difference, its effect in counts, and the causes to stop.", content: {application/json: {schema: {$ref: "#/components/schemas/Plan"}}}}
        default: *problem
  /v1/applications/{application}/mapping:
    parameters: [*applicationPath]
    get:
      tags: [Applications]
      operationId: getMapping
      summary: Show how an application's own records are read
      x-roles: *askers
      x-audit: none
      responses: &oneMapping {"200": {description: The mapping., content: {application/json: {schema: *mappingSchema}}}, default: *problem}
    put:
      tags: [Applications]
      operationId: saveMapping
      summary: Save how an application's own records are read
      x-roles: *controller
      x-audit: write
      requestBody: {required: true, content: {application/json: {schema: *mappingSchema}}}
      responses: *oneMapping
    delete:
      tags: [Applications]
      operationId: deleteMapping
      summary: Delete an application's mapping
      x-roles: *controller
      x-audit: write
      responses: &gone {"200": {description: It is gone., content: {application/json: *anyObject}}, default: *problem}
  /v1/changes:
    get:
      tags: [Changes]
      operationId: listChanges
      summary: List changes, oldest first for each subject
      description: An application's token gets those that touch its policy.
      x-roles: *askers
      x-audit: follow
      parameters: [{name: cursor, in: query, schema: *text, description: "The previous page's next, or now."}, *limit,
                   {name: wait, in: query, schema: {type: number, minimum: 0, maximum: 25}, description: So many seconds it waits for an item.}]
      responses:
        "200":
          description: A page, which may be empty.
          content:
            application/json:
              schema:
                type: object
                required: [items, next, more]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Change"}}
                  next: *text
                  more: {type: boolean, description: The feed goes on beyond next.}
                  current: {type: boolean, description: "With wait: the reader has now heard of all that a check would have seen when the request arrived."}
                  erasedChanges: {type: boolean, description: The page lacks changes whose subjects have been erased since.}
                  edition: {type: string, description: Changes with the rules and the vocabulary.}
        default: *problem
  /v1/webhooks:
    get:
      tags: [Changes]
      operationId: listWebhooks
      summary: List the receivers, with their backlogs and last errors
      x-roles: [admin]
      x-audit: none
      responses:
        "200":
          description: Oldest first.
          content: {application/json: {schema: {type: object, properties: {items: {type: array, items: *webhookSchema}}}}}
        default: *problem
    post:
      tags: [Changes]
      operationId: addWebhook
      summary: Add a receiver, which gets the changes from now on
      x-roles: [admin]
      x-audit: export # A receiver is sent personal data from then on.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [url], properties: {url: *text, types: *changeTypes}}}}
      responses: &oneWebhook {"200": {description: The receiver., content: {application/json: {schema: *webhookSchema}}}, default: *problem}
  /v1/webhooks/{id}:
    parameters: &webhookPath [{name: id, in: path, required: true, schema: *text, description: The webhook's ID.}]
    delete:
      tags: [Changes]
      operationId: deleteWebhook
      summary: Remove a receiver
      x-roles: [admin]
      x-audit: write
      responses: *gone
  /v1/webhooks/{id}/resend:
    parameters: *webhookPath
    post:
      tags: [Changes]
      operationId: resendWebhook
      summary: Start a receiver again, and resend what was recorded since a time
      x-roles: [admin]
      x-audit: export
      parameters: [*from, *timeZone]
      responses: *oneWebhook
  /v1/records-of-processing:
    get:
      tags: [Reports]
      operationId: getRecord
      summary: The record of processing of GDPR Art. 30
      x-roles: *controller
      x-audit: none
      x-long: true
      parameters: [{name: format, in: query, schema: {type: string, enum: [json, csv, html], default: json}, description: The file's format.}, *from, *to, *timeZone]
      responses:
        "200":
          description: What was observed is of the last 365 days by default.
          content:
            application/json:
              schema:
                type: object
                required: [at, from, to, controller, applications]
                properties: {at: *millis, from: *millis, to: *millis, controller: *controllerSchema, withoutApplication: *applicationSchema,
                             applications: &applications {type: array, items: *applicationSchema}}
            text/csv: *document
            text/html: *document
        default: *problem
  /v1/records-of-processing/controller:
    parameters: [*ifMatch]
    get:
      tags: [Reports]
      operationId: getController
      summary: Show the controller's details
      x-roles: *controller
      x-audit: none
      responses: &controllerDetails {"200": {description: The details., content: &controllerJson {application/json: {schema: *controllerSchema}}}, default: *problem}
    put:
      tags: [Reports]
      operationId: putController
      summary: Replace the controller's details
      x-roles: *controller
      x-audit: write
      requestBody: {required: true, content: *controllerJson}
      responses: *controllerDetails
  /v1/records-of-processing/applications:
    get:
      tags: [Reports]
      operationId: listApplications
      summary: List every application that has a policy, a description or an event, by name
      x-roles: *controller
      x-audit: none
      x-long: true
      parameters: [*fewer, *cursor]
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {type: object, required: *page, properties: {items: *applications, total: *count, next: *next}}}}
        default: *problem
  /v1/records-of-processing/applications/{application}:
    parameters: [*applicationPath, *ifMatch]
    get:
      tags: [Reports]
      operationId: getApplication
      summary: Show what an application declares, and what was observed
      x-roles: *controller
      x-audit: none
      x-long: true
      parameters: [*from, *to, *timeZone]
      responses: {"200": {description: Its entry in the record., content: {application/json: {schema: *applicationSchema}}}, default: *problem}
    put:
      tags: [Reports]
      operationId: describeApplication
      summary: Replace an application's details
      x-roles: *controller
      x-audit: write
      requestBody: {required: true, content: &descriptionJson {application/json: {schema: *description}}}
      responses: {"200": {description: The details., content: *descriptionJson}, default: *problem}
  /v1/requests:
    post:
      tags: [Requests]
      operationId: openRequest
      summary: Make or record a request
      x-roles: *readers
      x-audit: write
      parameters: [*idempotencyKey]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [type]
              properties:
                userID: {type: [string, number], description: A subject may leave it out.}
                type: *right
                receivedAt: {type: [string, integer], description: "For controllers: a date or a time. Now by default."}
                note: *text
                purpose: {type: string, description: What an objection is to. Every purpose by default.}
                language: *answerLanguage
                applications: {type: array, items: *text, description: "For controllers: more systems that get a task."}
      responses:
        "201": &oneRequest {description: The request., content: {application/json: {schema: {$ref: "#/components/schemas/Request"}}}}
        default: *problem
    get:
      tags: [Requests]
      operationId: listRequests
      summary: List requests, the open ones first and by deadline
      x-roles: *readers
      x-audit: read
      parameters:
        - {name: subject, in: query, schema: *text, description: A subject's ID.}
        - {name: state, in: query, schema: {type: array, items: *requestState}, description: Any by default.}
        - {name: type, in: query, schema: {type: array, items: *right}, description: Any by default.}
        - {name: overdue, in: query, schema: *flag, description: Open past the deadline.}
        - {name: dueSoon, in: query, schema: *flag, description: "Open, and due within 7 days or overdue."}
        - *limit
        - *cursor
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {type: object, required: *page, properties: {items: {type: array, items: {$ref: "#/components/schemas/Request"}}, total: *count, next: *next}}}}
        default: *problem
  /v1/requests/{id}:
    parameters: [&requestPath {name: id, in: path, required: true, schema: *text, description: The request's ID.}]
    get:
      tags: [Requests]
      operationId: getRequest
      summary: Show a request
      x-roles: *readers
      x-audit: read
      responses: {"200": *oneRequest, default: *problem}
    patch:
      tags: [Requests]
      operationId: decideRequest
      summary: Extend or refuse a request, with a reason
      x-roles: *controller
      x-audit: write
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, minProperties: 1, maxProperties: 1, properties: {extend: *text, refuse: *text}}}}
      responses: {"200": *oneRequest, default: *problem}
  /v1/requests/{id}/answer:
    parameters: [*requestPath]
    get:
      tags: [Requests]
      operationId: getAnswer
      summary: Download the answer to a request that is closed
      x-roles: *readers
      x-audit: read
      x-long: true
      parameters: [{name: language, in: query, schema: *answerLanguage, description: The request's by default.}]
      responses:
        "200":
          description: A ZIP for a completed request for access or portability, and otherwise a page.
          content: {application/zip: &binary {schema: {type: string, contentMediaType: application/octet-stream}}, text/html: *document}
        default: *problem
  /v1/tasks:
    get:
      tags: [Requests]
      operationId: listTasks
      summary: List an application's open tasks, by deadline
      x-roles: *askers
      x-audit: read
      parameters:
        - *process
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 1000}, description: Items a page.}
        - *cursor
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: *page
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      required: [request, application, type, due, userIDs]
                      properties:
                        request: *text
                        application: *text
                        type: *right
                        due: *due
                        overdue: *flag
                        userIDs: *texts
                        note: *optionalText
                        purpose: *optionalText
                        held: {type: boolean, description: A legal hold stands on the person's records.}
                  total: *count
                  next: *next
        default: *problem
  /v1/requests/{id}/tasks/{application}:
    parameters: [*requestPath, *applicationPath]
    put:
      tags: [Requests]
      operationId: answerTask
      summary: Answer a task or, as a controller, add one
      x-roles: *askers
      x-audit: write
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [state], properties: {state: *taskState, note: *text, ground: *text}}}}
      responses: &oneTask {"200": {description: The task., content: {application/json: {schema: {$ref: "#/components/schemas/Task"}}}}, default: *problem}
  /v1/requests/{id}/tasks/{application}/file:
    parameters: [*requestPath, *applicationPath]
    put:
      tags: [Requests]
      operationId: putTaskFile
      summary: Hand over the person's data, before answering the task
      x-roles: *askers
      x-audit: write
      parameters: [{name: name, in: query, schema: *text, description: The file's name in the answer.}]
      requestBody: {required: true, description: Up to 16 MiB of any type., content: {application/octet-stream: *binary}}
      responses: *oneTask
  /v1/exposure:
    get:
      tags: [Requests]
      operationId: getExposure
      summary: Whose data some breached applications have logged a use of
      x-roles: *controller
      x-audit: export
      x-long: true
      parameters: [*process, *from, *to, *timeZone, {name: format, in: query, schema: {type: string, enum: [json, csv, counts], default: json}, description: The last names nobody.}]
      responses:
        "200":
          description: Streamed. A failure midway cuts the connection.
          content:
            text/csv: *document
            application/json:
              schema:
                type: object
                required: [covers, counts]
                properties:
                  covers: *text
                  people: {type: array, items: {type: object, properties: {userIDs: *texts, events: *count, data: *texts, special: *flag, possiblySpecial: *flag}}}
                  counts:
                    type: object
                    properties:
                      people: *count
                      events: *count
                      special: *count
                      possiblySpecial: *count
                      categories: {type: array, items: {type: object, properties: {key: *text, label: *text, special: *flag, possiblySpecial: *flag, people: *count}}}
        default: *problem
  /v1/report:
    get:
      tags: [Reports]
      operationId: getReport
      summary: The report for a period, which names nobody
      x-roles: *controller
      x-audit: none
      x-long: true
      parameters: [{name: format, in: query, schema: {type: string, enum: [json, html], default: json}, description: For programs or to print.}, *from, *to, *timeZone]
      responses:
        "200":
          description: It covers the last 30 days by default.
          content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}, text/html: *document}
        default: *problem
  /v1/subjects/{subject}/summary:
    parameters: [*subjectPath]
    get:
      tags: [Rights]
      operationId: getSummary
      summary: Who used which of a subject's data for what
      x-roles: *readers
      x-audit: read
      x-long: true
      parameters: [*from, *to, *timeZone]
      responses:
        "200": {description: Up to 100 uses., content: {application/json: {schema: {$ref: "#/components/schemas/Summary"}}}}
        default: *problem

  /v1/status:
    get:
      tags: [Operations]
      operationId: getStatus
      summary: The state of the whole installation
      x-roles: *controller
      x-audit: none
      responses:
        "200": {description: Also when it is unhealthy., content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: *problem
  /health/live:
    get:
      tags: [Operations]
      operationId: isLive
      summary: Whether the process needs no restart
      security: []
      responses: {"200": *health, "503": *health}
  /health/ready:
    get:
      tags: [Operations]
      operationId: isReady
      summary: Whether the process can work now
      security: []
      responses: {"200": *health, "503": *health}
  /metrics:
    get:
      tags: [Operations]
      operationId: getMetrics
      summary: Metrics for Prometheus
      security: []
      responses: {"200": {description: They hold no personal data., content: {text/plain: *document}}}
  /openapi.json:
    get:
      tags: [Operations]
      operationId: getOpenApi
      summary: This document
      security: []
      responses: {"200": {description: OpenAPI 3.1., content: {application/json: {schema: {type: object}}}}}
