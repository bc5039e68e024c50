version: "3.1"

rules:
  - rule: Greet
    steps:
      - intent: greet
      - action: utter_greet

  - rule: Answer "how are you?"
    steps:
      - intent: how_are_you
      - action: utter_fine

  - rule: Say goodbye
    steps:
      - intent: goodbye
      - action: utter_goodbye

  - rule: Answer thanks
    steps:
      - intent: thanks
      - action: utter_welcome

  - rule: Answer "I see"
    steps:
      - intent: acknowledge
      - action: utter_anything_else

  - rule: Let the guide take a yes or a no, which may answer its "Did you mean…?"
    steps:
      - or:
          - intent: affirm
          - intent: deny
      - action: action_restaurant_guide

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

  - rule: Answer a report of illness, which also opens a case
    steps:
      - intent: report_illness
      - action: utter_unwell

  - rule: Offer what the bot can do when no person takes the chat
    steps:
      - intent: request_human
      - action: utter_meanwhile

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

  # The validation action says whether the booking was noted or dropped, so an outage cannot confirm one.
  - rule: Finish a booking
    condition:
      - active_loop: booking_form
    steps:
      - action: booking_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null

  - rule: Read back, change or cancel a booking that is noted
    steps:
      - or:
          - intent: check_booking
          - intent: change_booking
          - intent: cancel
      - action: action_noted_bookings

  - rule: Say that a booking binds nobody
    steps:
      - intent: booking_terms
      - action: utter_booking_terms
