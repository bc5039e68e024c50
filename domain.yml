version: "3.1"

intents:
  - greet
  - goodbye
  - thanks
  - help
  - bot_challenge
  - ask_guide
  - book_table
  - cancel
  - complain
  # Only buttons send this. The model recognises typed requests for a person.
  - request_human

entities:
  # The guide's buttons send this.
  - guide_choice: {influence_conversation: false}

actions:
  - action_restaurant_guide
  - action_clear_booking
  - validate_booking_form

forms:
  booking_form:
    ignored_intents: [cancel, request_human]
    required_slots: [booking_place, booking_guests, booking_time]

slots:
  guide_context:
    type: any
    mappings: [{type: custom}]
  booking_place:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions: [{active_loop: booking_form, requested_slot: booking_place}]
      - type: from_text
        intent: book_table
        conditions: [{active_loop: null}]
  booking_guests:
    type: any
    mappings:
      - type: from_text
        conditions: [{active_loop: booking_form, requested_slot: booking_guests}]
      - type: from_text
        intent: book_table
        conditions: [{active_loop: null}]
  booking_time:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions: [{active_loop: booking_form, requested_slot: booking_time}]
  ssa_sentiment:
    type: any
    mappings: [{type: custom}]
  ssa_satisfaction:
    type: any
    mappings: [{type: custom}]
  ssa_escalation:
    type: any
    mappings: [{type: custom}]

responses:
  utter_greet:
    - text: Hello! I know what reviewers say about the restaurants in town, and I can book you a table.
      buttons:
        - {title: Book a table, payload: /book_table}
        - {title: "What can I ask?", payload: /help}
  utter_help:
    - text: >-
        Try "which place has the best food?", ask about the food, service, prices or noise at a restaurant,
        or say "book a table".
  utter_goodbye:
    - text: Goodbye, and enjoy your meal!
    - condition: [{type: slot, name: ssa_satisfaction, value: unsatisfied}]
      text: Goodbye. I'm sorry that I wasn't more help today.
  utter_welcome:
    - text: You're welcome!
    - condition: [{type: slot, name: ssa_sentiment, value: negative}]
      text: I'm sorry, that can't have been much help. What should I try again?
  utter_iamabot:
    - text: I'm a bot. You can ask for a person at any time.
  utter_sorry:
    - text: I'm sorry about that. Tell me what you need in other words, and I'll try again.
      buttons:
        - {title: Talk to a person, payload: /request_human}
  utter_default:
    - text: Sorry, I didn't get that. I can tell you about restaurants, or book a table.
    - condition: [{type: slot, name: ssa_sentiment, value: negative}]
      text: I'm sorry, I didn't understand, and I can see that this is frustrating.
      buttons:
        - {title: Talk to a person, payload: /request_human}
  utter_ask_booking_place:
    - text: Which restaurant?
  utter_ask_booking_guests:
    - text: For how many people?
  utter_ask_booking_time:
    - text: For which day and time?
  utter_booked:
    - text: "Noted: {booking_place}, {booking_time}, a table for {booking_guests}. (This demo makes no real booking.)"
  utter_cancelled:
    - text: All right, I've dropped that.
  utter_ssa_handoff:
    - text: I'm passing you to a person, who can see this chat. Please stay with us.
  utter_ssa_flagged:
    - text: I'm sorry this isn't going well. I've flagged this chat for our team, and I'll keep trying to help.
    - condition: [{type: slot, name: ssa_escalation, value: requested}]
      text: I can't put you through to a person right now, but I've flagged this chat for our team.

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: false
