version: "3.1"

rules:
  - rule: Greet
    steps:
      - intent: greet
      - action: utter_greet

  - rule: Say goodbye
    steps:
      - intent: goodbye
      - action: utter_goodbye

  - rule: Answer thanks
    steps:
      - intent: thanks
      - action: utter_welcome

  - rule: Say what can be asked
    steps:
      - intent: help
      - action: utter_help

  - rule: Admit to being a bot
    steps:
      - intent: bot_challenge
      - action: utter_iamabot

  - rule: Apologise
    steps:
      - intent: complain
      - action: utter_sorry

  - rule: Answer the button for a person when escalation is off or in shadow mode
    steps:
      - intent: request_human
      - action: utter_help

  - rule: Let the guide try what NLU does not know, such as a bare restaurant name
    steps:
      - intent: nlu_fallback
      - action: action_restaurant_guide

  - rule: Listen after not understanding
    steps:
      - action: utter_default

  - rule: Start a booking
    steps:
      - intent: book_table
      - action: booking_form
      - active_loop: booking_form

  - rule: Finish a booking
    condition:
      - active_loop: booking_form
    steps:
      - action: booking_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: utter_booked
      - action: action_clear_booking

  - rule: Drop a booking
    steps:
      - intent: cancel
      - action: action_deactivate_loop
      - active_loop: null
      - action: utter_cancelled
      - action: action_clear_booking
