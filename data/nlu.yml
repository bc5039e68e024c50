version: "3.1"

nlu:
  - intent: greet
    examples: |
      - hi
      - hello
      - hey
      - hey there
      - hello there
      - hi there
      - good morning
      - good afternoon
      - good evening
      - morning
      - hiya
      - howdy
      - hello, anyone there?
      - hi bot
      - greetings
      - yo
      - 你好

  - intent: goodbye
    examples: |
      - bye
      - goodbye
      - bye bye
      - see you
      - see you later
      - good night
      - that's all, bye
      - I'm done
      - have a nice day
      - cheers, bye
      - that is all for today
      - nothing else
      - talk later
      - gotta go
      - 再见

  - intent: thanks
    examples: |
      - thanks
      - thank you
      - thanks a lot
      - thank you so much
      - many thanks
      - cheers
      - great, thanks
      - perfect
      - perfect, thank you
      - that helps
      - brilliant
      - ok thanks
      - lovely, ta
      - thx
      - much appreciated
      - that was very helpful
      - awesome, thanks
      - 谢谢

  - intent: help
    examples: |
      - help
      - what can you do?
      - what can I ask?
      - how does this work?
      - can you help me?
      - I need help
      - show me the options
      - what are you for?
      - where do I start?
      - give me an example

  - intent: bot_challenge
    examples: |
      - are you a bot?
      - are you a human?
      - am I talking to a bot?
      - is this a real person?
      - are you real?
      - who are you?
      - is this a robot?
      - are you a machine?
      - what are you?
      - is this automated?

  - intent: book_table
    examples: |
      - book a table
      - I'd like to book a table
      - can I reserve a table?
      - make a reservation
      - I want to make a booking
      - reserve a table for tonight
      - table for two please
      - book me a table for Friday
      - I need a table for four
      - can you book it for me?
      - let's book
      - book it
      - I'd like a reservation for tomorrow
      - get me a table at seven
      - could I have a table for 6 people?
      - please reserve us a table

  - intent: cancel
    examples: |
      - cancel
      - stop
      - never mind
      - nevermind
      - forget it
      - cancel that
      - cancel the booking
      - cancel please
      - I changed my mind
      - don't book it
      - stop the booking
      - drop it
      - abort
      - no, cancel it

  - intent: complain
    examples: |
      - that's not what I asked
      - that is wrong
      - wrong answer
      - you didn't answer my question
      - you're not listening
      - this isn't helping
      - you are useless
      - this bot is terrible
      - you don't understand me
      - I already told you that
      - no, that's not it
      - this is ridiculous
      - what a waste of time
      - you keep getting it wrong
      - I'm fed up with this
      - stupid bot
      - that doesn't help me at all
      - why can't you understand?
      - this is so frustrating
      - still not working
      - not helpful
      - I asked you twice already
      - I want to make a complaint
      - I'd like to complain
      - I have a complaint
      - I'm really disappointed
      - I ate there last night and I am very disappointed
      - my meal was cold and I want to complain
      - we had dinner there and I'm not happy about it
