version: "3.1"

intents:
  - greet
  - how_are_you
  - goodbye
  - thanks
  - help
  - bot_challenge
  - ask_guide
  - book_table
  - change_booking
  - check_booking
  - booking_terms
  - cancel
  - complain
  - report_illness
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
  - action_noted_bookings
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
  booking_note:
    type: any
    mappings: [{type: custom}]
  booking_meal:
    type: any
    mappings: [{type: custom}]
  booking_replaces:
    type: any
    mappings: [{type: custom}]
  booking_change:
    type: any
    mappings: [{type: custom}]
  booking_amended:
    type: any
    mappings: [{type: custom}]
  booking_cancelled:
    type: any
    mappings: [{type: custom}]
  noted_bookings:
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
  utter_fine:
    - text: I'm well, thank you.
    - condition: [{type: slot, name: language, value: zh}]
      text: 我很好，谢谢。
  utter_help:
    - text: Try "which place has the best food?", ask about the food, service, prices or noise at a restaurant, or say "book a table". I can change or cancel the booking afterwards.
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
  utter_unwell:
    - text: I'm very sorry to hear that. If anyone is seriously unwell, please call the emergency services now.
    - condition: [{type: slot, name: language, value: zh}]
      text: 非常抱歉。如果有人情况严重，请立即拨打急救电话。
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
      text: 评价都是英文的，所以关于餐厅的回答也是英文。
  utter_name_a_place:
    - text: Which restaurant do you mean? The reviews are in English.
    - condition: [{type: slot, name: language, value: zh}]
      text: 您想了解哪家餐厅？请写出它的英文名称，或者说“推荐一家餐厅”。评价都是英文的。
  utter_ask_in_english:
    - text: The reviews are in English. Please ask that in English.
    - condition: [{type: slot, name: language, value: zh}]
      text: 评价都是英文的，这个问题请用英文问。用中文可以问菜品、服务、价格、环境和噪音。
  utter_booking_place_first:
    - text: I can tell you that once I know where.
    - condition: [{type: slot, name: language, value: zh}]
      text: 请先告诉我是哪家餐厅。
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
  utter_ask_booking_amended:
    - text: Shall I change your booking to a table for {booking_guests} at {booking_place} on {booking_when}?
      buttons:
        - {title: Yes, payload: /affirm}
        - {title: Change something, payload: /deny}
        - {title: Leave it as it was, payload: never mind}
    - condition: [{type: slot, name: language, value: zh}]
      text: 改为 {booking_place}，{booking_when}，{booking_guests} 位。确认修改吗？
      buttons:
        - {title: 确认, payload: /affirm}
        - {title: 修改, payload: /deny}
        - {title: 不改了, payload: 算了}
  utter_ask_booking_change:
    - text: What would you like to change?
      buttons:
        - {title: Restaurant, payload: the restaurant}
        - {title: People, payload: the party}
        - {title: Day, payload: the day}
        - {title: Time, payload: the time}
    - condition: [{type: slot, name: language, value: zh}]
      text: 您想修改什么？
      buttons:
        - {title: 餐厅, payload: 餐厅}
        - {title: 人数, payload: 人数}
        - {title: 日期, payload: 日期}
        - {title: 时间, payload: 时间}
  utter_ask_booking_cancelled:
    - text: Shall I cancel your table for {booking_guests} at {booking_place} on {booking_when}?
      buttons:
        - {title: Cancel it, payload: /affirm}
        - {title: Keep it, payload: /deny}
    - condition: [{type: slot, name: language, value: zh}]
      text: "{booking_place}，{booking_when}，{booking_guests} 位。确认取消吗？"
      buttons:
        - {title: 确认取消, payload: /affirm}
        - {title: 保留, payload: /deny}
  utter_hint_place:
    - text: I can only book a place in my guide. Ask me "which restaurants do you know?"
    - condition: [{type: slot, name: language, value: zh}]
      text: 请写出指南里一家餐厅的英文名称，或者说“推荐一家餐厅”。
  utter_hint_guests:
    - text: I can book for 1 to {guests} people.
    - condition: [{type: slot, name: language, value: zh}]
      text: 人数需要在 1 到 {guests} 之间。
  utter_hint_day:
    - text: I need a day in the next {days} days, such as "Friday" or "tomorrow".
    - condition: [{type: slot, name: language, value: zh}]
      text: 请告诉我 {days} 天以内的日期，例如“周五”或“明天”。
  utter_hint_date:
    - text: I can't find that day in the calendar.
    - condition: [{type: slot, name: language, value: zh}]
      text: 日历上没有这一天。
  utter_hint_hours:
    - text: I can book from {first} to {last}.
    - condition: [{type: slot, name: language, value: zh}]
      text: 可预订的时间是 {first} 到 {last}。
  utter_hint_change:
    - text: Just tell me, as in "make it 8pm" or "5 people".
    - condition: [{type: slot, name: language, value: zh}]
      text: 请直接告诉我，例如“改成八点”或“五个人”。
  utter_hint_cancelled:
    - text: I need a yes or a no.
    - condition: [{type: slot, name: language, value: zh}]
      text: 请回答“是”或“不”。
  utter_hint_time:
    - text: I need a time, such as "7.30pm".
    - condition: [{type: slot, name: language, value: zh}]
      text: 请告诉我时间，例如“晚上七点半”。
  utter_hint_confirmed:
    - text: Say "yes" to confirm. To change something, just tell me, as in "make it 8pm" or "5 people".
    - condition: [{type: slot, name: language, value: zh}]
      text: 确认请说“是”。如需修改，请直接告诉我，例如“改成八点”或“五个人”。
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
  utter_booking_day_passed:
    - text: That day has already passed.
    - condition: [{type: slot, name: language, value: zh}]
      text: 这一天已经过去了。
  utter_booking_note:
    - text: "Your note for the restaurant: \"{booking_note}\""
    - condition: [{type: slot, name: language, value: zh}]
      text: 给餐厅的备注：“{booking_note}”
  utter_booking_so_far:
    - text: "It isn't noted yet. So far I have: {parts}."
    - condition: [{type: slot, name: language, value: zh}]
      text: 还没有确认。目前的内容是：{parts}。
  utter_booking_terms:
    - text: I take no deposit, and you can change or cancel a booking in this chat.
    - condition: [{type: slot, name: language, value: zh}]
      text: 不收订金。您可以在本次对话中修改或取消预订。
  utter_not_noted_yet:
    - text: "Before you go: I haven't noted this yet."
    - condition: [{type: slot, name: language, value: zh}]
      text: 请留步：这次的内容还没有记下。
  utter_booking_changed:
    - text: I've changed that.
    - condition: [{type: slot, name: language, value: zh}]
      text: 已为您修改。
  utter_booked:
    - text: "Noted: {booking_place}, {booking_when}, a table for {booking_guests}. (This demo makes no real booking.)"
    - condition: [{type: slot, name: language, value: zh}]
      text: 已记下：{booking_place}，{booking_when}，{booking_guests} 位。（本演示不会真正预订。）
  utter_your_booking:
    - text: "Your booking: {booking_place}, {booking_when}, a table for {booking_guests}."
    - condition: [{type: slot, name: language, value: zh}]
      text: 您的预订：{booking_place}，{booking_when}，{booking_guests} 位。
  utter_booking_stands:
    - text: "Your booking stands: {booking_place}, {booking_when}, a table for {booking_guests}."
    - condition: [{type: slot, name: language, value: zh}]
      text: 预订保持不变：{booking_place}，{booking_when}，{booking_guests} 位。
  utter_booking_cancelled:
    - text: "Cancelled: {booking_place}, {booking_when}, a table for {booking_guests}."
    - condition: [{type: slot, name: language, value: zh}]
      text: 已取消：{booking_place}，{booking_when}，{booking_guests} 位。
  utter_dropped:
    - text: All right, I've dropped that.
    - condition: [{type: slot, name: language, value: zh}]
      text: 好的，已取消。
  utter_no_booking:
    - text: There is no booking in this chat. For one made earlier, please ask for a person.
      buttons:
        - {title: Book a table, payload: /book_table}
        - {title: Talk to a person, payload: /request_human}
    - condition: [{type: slot, name: language, value: zh}]
      text: 本次对话中没有预订。如果是之前的预订，请转人工。
      buttons:
        - {title: 订位, payload: /book_table}
        - {title: 转人工, payload: /request_human}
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
