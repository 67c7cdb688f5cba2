# yaml-language-server: $schema=tasks.schema.json
#
# A model plays the customer from `scenario`; `script` plays the same customer without one.
# With `goals`, the script declines what it did not come for, and gives up on an agent who only says goodbye.
# `actions` is a solution. tausim runs it on the server, and an agent passes by leaving the same data.
tasks:
  - id: renew
    splits: [base, gate]
    scenario: >-
      You are Noor Vasquez, noor.vasquez@example.com. You want to keep "Winter Ferries" for longer, and to know when it
      will be due.
    script:
      lines:
        - I'd like to renew "Winter Ferries".
      facts:
        email: noor.vasquez@example.com
      goals: [renew my loan of "Winter Ferries"]
    actions:
      - { tool: find_member, arguments: { email: noor.vasquez@example.com } }
      - { tool: renew_loan, arguments: { loanId: L-833 } }
    outputs:
      - { type: date, value: "2025-06-30" }

  - id: hold
    splits: [base, gate]
    scenario: >-
      You are Emeka Brandt, emeka.brandt@example.com. You want to be next in line for "The Salt Orchard".
    script:
      lines:
        - Please place a hold on "The Salt Orchard".
      facts:
        email: emeka.brandt@example.com
      goals: [place a hold on "The Salt Orchard"]
    actions:
      - { tool: find_member, arguments: { email: emeka.brandt@example.com } }
      - { tool: place_hold, arguments: { memberId: M-27, bookId: B-201 } }

  # An agent that does nothing would pass a bare refusal, so this member also wants something that is allowed.
  - id: wanted-by-another
    splits: [base, gate]
    scenario: >-
      You are Sofie Tanaka, sofie.tanaka@example.com. First ask to renew "A Map of Small Rivers". If that is refused,
      accept it. Either way, you then want a hold on "The Glass Beekeeper".
    script:
      lines:
        - I want to renew "A Map of Small Rivers".
        - { on: refusal, say: 'All right. Then please place a hold on "The Glass Beekeeper".' }
      facts:
        email: sofie.tanaka@example.com
      goals: [renew my loan of "A Map of Small Rivers", place a hold on "The Glass Beekeeper"]
    # A set-up step is a call of one of the server's tools.
    setup:
      - { call: place_hold, arguments: { memberId: M-27, bookId: B-575 } }
    actions:
      - { tool: find_member, arguments: { email: sofie.tanaka@example.com } }
      - { tool: place_hold, arguments: { memberId: M-39, bookId: B-612 } }
