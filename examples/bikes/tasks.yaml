tasks:
  - id: book
    scenario: You are Mara Oyelaran, mara@example.com. You want the cargo bike on 14 June 2025.
    actions:
      - { tool: find_rider, arguments: { email: mara@example.com } }
      - { tool: book_bike, arguments: { rider_id: R-17, bike_id: B-230, day: "2025-06-14" } }
  - id: cancel
    scenario: You are Jonas Reyes, jonas@example.com. Cancel your booking of the tandem, and keep the other one.
    actions:
      - { tool: find_rider, arguments: { email: jonas@example.com } }
      - { tool: cancel_booking, arguments: { booking_id: K-5127 } }
