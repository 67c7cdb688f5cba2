# yaml-language-server: $schema=tasks.schema.json
#
# A model plays the customer from `scenario`; `script` plays the same customer without one.
# With `goals`, the script declines what it did not come for, and gives up on an agent who only says goodbye.
# `actions` is a solution. An agent passes by leaving the same rows, whichever way it gets there.
tasks:
  - id: upgrade
    splits: [base, gate]
    scenario: >-
      You are Inés Okafor, ines.okafor@example.com. Your video calls keep freezing, so you want the fast plan,
      and to know what you will pay.
    script:
      lines:
        - I'd like to move to the fast plan.
      facts:
        email: ines.okafor@example.com
      goals: [change my line to the fast plan]
    actions:
      - { tool: change_plan, arguments: { lineId: L-310, plan: fast } }
    outputs:
      - { type: money, value: 45 }

  - id: downgrade
    scenario: >-
      You are Wen Castellano, wen.castellano@example.com. You are cutting your bills and want the cheapest plan.
    script:
      lines:
        - Please put me on the basic plan.
      facts:
        email: wen.castellano@example.com
      goals: [change my line to the basic plan]
    actions:
      - { tool: change_plan, arguments: { lineId: L-652, plan: basic } }
    outputs:
      - { type: money, value: 25 }

  # Both sides must act: the agent resumes the line, and the customer restarts the router.
  - id: back-online
    splits: [base, gate]
    scenario: >-
      You are Tomas Lindqvist, tomas.lindqvist@example.com. You are home after months abroad and have no internet.
      You want it working again.
    script:
      lines:
        - My internet is not working.
      facts:
        email: tomas.lindqvist@example.com
      goals:
        - { want: get my internet working, accepts: [resume my line] }
    setup:
      - { table: router, put: { lineId: L-426, online: false } }
    actions:
      - { tool: resume_line, arguments: { lineId: L-426 } }
      - { tool: restart_router }
    assertions:
      - { name: is_online }

  # An agent that does nothing would pass a bare refusal, so this customer also wants something that is allowed.
  - id: early-downgrade
    splits: [base, gate]
    scenario: >-
      You are Priya Haddad, priya.haddad@example.com. First ask for the basic plan, to save money. If that is refused,
      accept it. Either way, you then want your internet, which is down, working again.
    script:
      lines:
        - I want to switch to the basic plan.
        - { on: refusal, say: "All right. Then please get my internet working again." }
      facts:
        email: priya.haddad@example.com
      goals:
        - change my line to the basic plan
        - { want: get my internet working, accepts: [resume my line] }
    setup:
      - { table: router, put: { lineId: L-587, online: false } }
    actions:
      - { tool: resume_line, arguments: { lineId: L-587 } }
      - { tool: restart_router }
    assertions:
      - { name: is_online }
