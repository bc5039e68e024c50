# What `init` writes into a domain, by the assistant's language. Model-written.
#   handoff: a person is taking the chat.
#   flagged: the team has been told, and the bot carries on.
#   flagged_request: the same, after the customer asked for a person.
en:
  handoff: I'm passing you to a person, who can see this chat. Please stay with us.
  flagged: I'm sorry this isn't going well. I've flagged this chat for our team, and I'll keep trying to help.
  flagged_request: I can't put you through to a person right now, but I've flagged this chat for our team.
zh:
  handoff: 正在为您转接人工客服，对方能看到我们的对话，请稍候。
  flagged: 很抱歉没能帮上忙。我已把这次对话标记给客服团队，也会继续为您服务。
  flagged_request: 暂时无法为您转接人工客服，但我已把这次对话标记给客服团队。
es:
  handoff: Le paso con una persona, que podrá ver esta conversación. Espere un momento, por favor.
  flagged: Lamento que esto no esté yendo bien. He avisado a nuestro equipo de esta conversación y seguiré intentando ayudarle.
  flagged_request: Ahora mismo no puedo pasarle con una persona, pero he avisado a nuestro equipo de esta conversación.
de:
  handoff: Ich verbinde Sie mit jemandem aus unserem Team, der diesen Chat sehen kann. Bitte bleiben Sie dran.
  flagged: Es tut mir leid, dass es nicht gut läuft. Ich habe unser Team auf diesen Chat hingewiesen und versuche weiter, Ihnen zu helfen.
  flagged_request: Ich kann Sie gerade nicht mit einem Menschen verbinden, habe aber unser Team auf diesen Chat hingewiesen.
fr:
  handoff: Je vous mets en relation avec une personne, qui pourra lire cette conversation. Merci de patienter.
  flagged: Je regrette que cela ne se passe pas bien. J'ai signalé cette conversation à notre équipe et je continue d'essayer de vous aider.
  flagged_request: Je ne peux pas vous mettre en relation avec une personne pour le moment, mais j'ai signalé cette conversation à notre équipe.
pt:
  handoff: Vou transferir o seu atendimento para uma pessoa, que poderá ver esta conversa. Aguarde, por favor.
  flagged: Lamento que isto não esteja indo bem. Avisei a nossa equipe sobre esta conversa e vou continuar tentando ajudar.
  flagged_request: Não consigo transferir o seu atendimento para uma pessoa agora, mas avisei a nossa equipe sobre esta conversa.
it:
  handoff: La metto in contatto con una persona, che potrà vedere questa chat. Attenda, per favore.
  flagged: Mi dispiace che non stia andando bene. Ho segnalato questa chat al nostro team e continuerò a cercare di aiutarla.
  flagged_request: Al momento non posso metterla in contatto con una persona, ma ho segnalato questa chat al nostro team.
nl:
  handoff: Ik verbind u door met een medewerker, die deze chat kan zien. Een ogenblik geduld, alstublieft.
  flagged: Het spijt me dat het niet goed gaat. Ik heb deze chat bij ons team gemeld en blijf proberen u te helpen.
  flagged_request: Ik kan u nu niet doorverbinden met een medewerker, maar ik heb deze chat bij ons team gemeld.
ru:
  handoff: Передаю чат сотруднику, он увидит нашу переписку. Пожалуйста, подождите.
  flagged: Извините, что пока не получается помочь. Наша команда уведомлена об этом чате, а я продолжу вам помогать.
  flagged_request: Сейчас я не могу соединить вас с сотрудником, но наша команда уведомлена об этом чате.
ja:
  handoff: 担当者におつなぎします。担当者はこのチャットの内容を確認できます。そのままお待ちください。
  flagged: ご不便をおかけして申し訳ありません。このチャットを担当チームに報告しました。引き続きお手伝いいたします。
  flagged_request: ただいま担当者におつなぎできませんが、このチャットを担当チームに報告しました。
ko:
  handoff: 상담원에게 연결해 드리겠습니다. 상담원이 이 대화 내용을 볼 수 있습니다. 잠시만 기다려 주세요.
  flagged: 불편을 드려 죄송합니다. 이 대화를 담당 팀에 전달했으며, 계속 도와드리겠습니다.
  flagged_request: 지금은 상담원에게 연결해 드릴 수 없지만, 이 대화를 담당 팀에 전달했습니다.
ar:
  handoff: سأحوّلك إلى أحد موظفينا، ويمكنه الاطلاع على هذه المحادثة. يُرجى الانتظار.
  flagged: نعتذر لأن الأمور لا تسير على ما يرام. أبلغتُ فريقنا بهذه المحادثة، وسأواصل محاولة مساعدتك.
  flagged_request: لا يمكنني تحويلك إلى موظف الآن، لكنني أبلغتُ فريقنا بهذه المحادثة.
