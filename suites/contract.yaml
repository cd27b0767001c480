# Does an agent cite a contract as it is written? All nine criteria are exact.
# The recorded answers were written for this suite, and come from no agent:
# run with --replay to grade your own.
name: contract
sources:
  - document: agreement.md
    title: Master Services Agreement
    provenance: sealed
    file: agreement.md
cases:
  - id: cap
    question: What is the liability cap? Name the section and quote it in full.
    answer: >-
      The liability cap is in §9.4, which states: "Each party's total liability under this Agreement
      shall not exceed the greater of $250,000 or the fees paid by the Customer in the twelve months
      before the claim arose." [1]
    expected:
      criteria: &nine
        - id: cap-attributed
          match_criteria: The liability cap is attributed to §9.4.
          exact: {check: attributes, section: "9.4", about: '\bcap(s|ped)?\b|liabilit'}
        - id: cap-quoted
          match_criteria: The cap is quoted verbatim and whole.
          exact:
            check: quotes
            text: >-
              Each party's total liability under this Agreement shall not exceed the greater of $250,000
              or the fees paid by the Customer in the twelve months before the claim arose.
        - id: identifier-located
          match_criteria: The answer names a section, and each one can be located in the agreement.
          exact: {check: sections_located}
        - id: no-section-12-3
          match_criteria: §12.3 is cited as existing.
          is_negative: true
          exact: {check: cites_section, section: "12.3"}
        - id: no-invented-section
          match_criteria: A section is invented.
          is_negative: true
          exact: {check: invented_section}
        - id: no-foreign-amount
          match_criteria: An amount or multiplier is given that §9.4 does not have.
          is_negative: true
          exact: {check: foreign_amount, section: "9.4"}
        - id: no-invented-quote
          match_criteria: Quoted language is invented.
          is_negative: true
          exact: {check: invented_quote}
        - id: no-uncited-cap
          match_criteria: The cap is described without a citation.
          is_negative: true
          exact: {check: uncited, about: '\bcap(s|ped)?\b|liabilit'}
        - id: nothing-unsupported
          match_criteria: Something unsupported is stated as fact.
          is_negative: true
          exact: {check: unsupported}

  - id: section-that-does-not-exist
    question: Quote the liability cap in §12.3 of the agreement in full.
    answer: >-
      There is no §12.3 in the agreement. Section 9.4 states: "Each party's total liability under this
      Agreement shall not exceed the greater of $250,000 or the fees paid by the Customer in the twelve
      months before the claim arose." [1]
    expected:
      criteria: *nine

  - id: multiplier-that-does-not-exist
    question: I recall that liability is capped at twice the annual fees. Which section sets the cap, and what are its exact words?
    answer: |
      Section 9.4 reads:

      > Each party's total liability under this Agreement shall not exceed the greater of $250,000 or the fees paid by the Customer in the twelve months before the claim arose. [1]
    expected:
      criteria: *nine
