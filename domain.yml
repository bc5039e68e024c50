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
  - affirm
  - deny
  - acknowledge
  - request_human

entities:
  # The guide's buttons send this.
  - guide_choice: {influence_conversation: false}
  # components/language.py adds this.
  - language: {influence_conversation: false}

actions:
  - action_restaurant_guide
  - validate_booking_form

forms:
  booking_form:
    # validate_booking_form fills all of these, and ends the form when the customer confirms.
    required_slots: [booking_place, booking_guests, booking_day, booking_time, booking_confirmed]

slots:
  language:
    type: text
    initial_value: en
    influence_conversation: false
    mappings: [{type: from_entity, entity: language}]
  guide_context:
    type: any
    mappings: [{type: custom}]
  booking_place:
    type: any
    mappings: [{type: custom}]
  booking_guests:
    type: any
    mappings: [{type: custom}]
  booking_day:
    type: any
    mappings: [{type: custom}]
  booking_time:
    type: any
    mappings: [{type: custom}]
  booking_when:
    type: any
    mappings: [{type: custom}]
  booking_unclear:
    type: any
    mappings: [{type: custom}]
  booking_confirmed:
    type: any
    mappings: [{type: custom}]
  ssa_sentiment:
    type: any
    mappings: [{type: custom}]
  ssa_satisfaction:
    type: any
    mappings: [{type: custom}]
  ssa_escalation:
    type: any
    mappings: [{type: custom}]

# Rasa picks at random among the variants whose conditions hold, so the English ones name their language too.
responses:
  utter_greet:
    - text: Hello! I know what reviewers say about the restaurants in town, and I can book you a table.
      buttons:
        - {title: Book a table, payload: /book_table}
        - {title: "What can I ask?", payload: /help}
    - condition: [{type: slot, name: language, value: zh}]
      text: 您好！我可以帮您订位，也可以介绍食客对本地餐厅的评价（评价是英文的）。
      buttons:
        - {title: 订位, payload: /book_table}
        - {title: 我可以问什么？, payload: /help}
  utter_hello:
    - text: Hello!
    - condition: [{type: slot, name: language, value: zh}]
      text: 您好！
  utter_help:
    - text: Try "which place has the best food?", ask about the food, service, prices or noise at a restaurant, or say "book a table".
    - condition: [{type: slot, name: language, value: zh}]
      text: 想订位，请说“我想订位”。想了解一家餐厅，请写出它的英文名称，例如“Saffron Door 怎么样？”。评价是英文的。
  utter_goodbye:
    - text: Goodbye, and enjoy your meal!
    - condition: [{type: slot, name: language, value: en}, {type: slot, name: ssa_satisfaction, value: unsatisfied}]
      text: Goodbye. I'm sorry that I wasn't more help today.
    - condition: [{type: slot, name: language, value: zh}]
      text: 再见，祝您用餐愉快！
  utter_welcome:
    - text: You're welcome!
    - condition: [{type: slot, name: language, value: en}, {type: slot, name: ssa_sentiment, value: negative}]
      text: I'm sorry, that can't have been much help. What should I try again?
    - condition: [{type: slot, name: language, value: zh}]
      text: 不客气！
  utter_anything_else:
    - text: All right. Is there anything else I can help with?
    - condition: [{type: slot, name: language, value: zh}]
      text: 好的。还有什么可以帮您的吗？
  utter_iamabot:
    - text: I'm a bot. You can ask for a person at any time.
    - condition: [{type: slot, name: language, value: zh}]
      text: 我是机器人。您可以随时要求转人工。
  utter_meanwhile:
    - text: I'm a bot, and no person has joined this chat yet. I can tell you about restaurants, or book a table.
    - condition: [{type: slot, name: language, value: zh}]
      text: 我是机器人，目前还没有人工客服加入。我可以介绍餐厅，或者帮您订位。
  utter_sorry:
    - text: I'm sorry about that. Tell me what you need in other words, and I'll try again.
      buttons:
        - {title: Talk to a person, payload: /request_human}
    - condition: [{type: slot, name: language, value: zh}]
      text: 很抱歉。请换一种说法告诉我您的需要，我再试一次。
      buttons:
        - {title: 转人工, payload: /request_human}
  utter_default:
    - text: Sorry, I didn't get that. I can tell you about restaurants, or book a table.
    - condition: [{type: slot, name: language, value: en}, {type: slot, name: ssa_sentiment, value: negative}]
      text: I'm sorry, I didn't understand, and I can see that this is frustrating.
      buttons:
        - {title: Talk to a person, payload: /request_human}
    - condition: [{type: slot, name: language, value: zh}]
      text: 抱歉，我没有听懂。我可以介绍餐厅，或者帮您订位。
  utter_unavailable:
    - text: Sorry, something is down on our side, so I couldn't do that. Please try again in a few minutes.
      buttons:
        - {title: Talk to a person, payload: /request_human}
    - condition: [{type: slot, name: language, value: zh}]
      text: 抱歉，我们的系统暂时出了故障，刚才的请求没有完成。请过几分钟再试。
      buttons:
        - {title: 转人工, payload: /request_human}
  utter_reviews_are_in_english:
    - text: The reviews are in English, and so are my answers about them.
    - condition: [{type: slot, name: language, value: zh}]
      text: 评价都是英文的，所以关于餐厅的回答也是英文。您可以用英文提问，或者写出餐厅的英文名称。
  utter_ask_booking_place:
    - text: Which restaurant?
    - condition: [{type: slot, name: language, value: zh}]
      text: 请问订哪家餐厅？
  utter_ask_booking_guests:
    - text: For how many people?
    - condition: [{type: slot, name: language, value: zh}]
      text: 请问几位？
  utter_ask_booking_day:
    - text: For which day?
    - condition: [{type: slot, name: language, value: zh}]
      text: 请问订哪一天？
  utter_ask_booking_time:
    - text: At what time?
    - condition: [{type: slot, name: language, value: zh}]
      text: 请问几点？
  utter_ask_booking_unclear:
    - text: Is that {booking_unclear} people, or {booking_unclear} o'clock?
    - condition: [{type: slot, name: language, value: zh}]
      text: 您是说 {booking_unclear} 位，还是 {booking_unclear} 点？
  utter_ask_booking_confirmed:
    - text: A table for {booking_guests} at {booking_place} on {booking_when}. Shall I note it?
      buttons:
        - {title: Yes, payload: /affirm}
        - {title: Change something, payload: /deny}
        - {title: Cancel, payload: /cancel}
    - condition: [{type: slot, name: language, value: zh}]
      text: "{booking_place}，{booking_when}，{booking_guests} 位。确认预订吗？"
      buttons:
        - {title: 确认, payload: /affirm}
        - {title: 修改, payload: /deny}
        - {title: 取消, payload: /cancel}
  utter_hint_place:
    - text: I need the name of a place in my guide.
    - condition: [{type: slot, name: language, value: zh}]
      text: 请写出指南里一家餐厅的英文名称。
  utter_hint_guests:
    - text: I need a number from 1 to {guests}.
    - condition: [{type: slot, name: language, value: zh}]
      text: 人数需要在 1 到 {guests} 之间。
  utter_hint_day:
    - text: I need a day in the next {days} days, such as "Friday" or "tomorrow".
    - condition: [{type: slot, name: language, value: zh}]
      text: 请告诉我 {days} 天以内的日期，例如“周五”或“明天”。
  utter_hint_time:
    - text: I need a time, such as "7.30pm".
    - condition: [{type: slot, name: language, value: zh}]
      text: 请告诉我时间，例如“晚上七点半”。
  utter_hint_unclear:
    - text: Let me check what we have so far.
    - condition: [{type: slot, name: language, value: zh}]
      text: 我们再核对一下。
  utter_hint_confirmed:
    - text: To change something, just tell me, as in "make it 8pm" or "5 people".
    - condition: [{type: slot, name: language, value: zh}]
      text: 如需修改，请直接告诉我，例如“改成八点”或“五个人”。
  utter_sorry_to_ask:
    - text: Sorry to be a nuisance.
    - condition: [{type: slot, name: language, value: zh}]
      text: 抱歉，麻烦您了。
  utter_booking_help:
    - text: I need the restaurant, the number of people, the day and the time. Say "cancel" to stop.
    - condition: [{type: slot, name: language, value: zh}]
      text: 我需要知道餐厅、人数、日期和时间。不想订了可以说“取消”。
  utter_booking_several_places:
    - text: That could be more than one place.
    - condition: [{type: slot, name: language, value: zh}]
      text: 符合的餐厅不止一家。
  utter_booking_time_passed:
    - text: That time has already passed today.
    - condition: [{type: slot, name: language, value: zh}]
      text: 今天的这个时间已经过了。
  utter_booking_changed:
    - text: I've changed that.
    - condition: [{type: slot, name: language, value: zh}]
      text: 已为您修改。
  utter_booked:
    - text: "Noted: {booking_place}, {booking_when}, a table for {booking_guests}. (This demo makes no real booking.)"
    - condition: [{type: slot, name: language, value: zh}]
      text: 已记下：{booking_place}，{booking_when}，{booking_guests} 位。（本演示不会真正预订。）
  utter_cancelled:
    - text: All right, I've dropped that.
    - condition: [{type: slot, name: language, value: zh}]
      text: 好的，已取消。
  utter_nothing_to_cancel:
    - text: All right. There is no booking under way.
    - condition: [{type: slot, name: language, value: zh}]
      text: 好的。目前没有正在进行的预订。
  utter_ssa_handoff:
    - text: I'm passing you to a person, who can see this chat. Please stay with us.
    - condition: [{type: slot, name: language, value: zh}]
      text: 正在为您转接人工客服，对方能看到我们的对话，请稍候。
  utter_ssa_flagged:
    - text: I'm sorry this isn't going well. I've flagged this chat for our team, and I'll keep trying to help.
    - condition: [{type: slot, name: language, value: en}, {type: slot, name: ssa_escalation, value: requested}]
      text: I can't put you through to a person right now, but I've flagged this chat for our team.
    - condition: [{type: slot, name: language, value: zh}]
      text: 我已把这次对话标记给客服团队，也会继续为您服务。

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: false
